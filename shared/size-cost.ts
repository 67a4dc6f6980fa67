import { LINKED_ASSUMES } from './linked-estimate';
import type { Cost, Figure } from './problems/problem-info';

/** Every compile gives an object file, so this can be shown beside any cost. */
export const LINKED: Figure = {
  key: 'linked',
  name: 'Linked',
  title: 'Linked, estimated',
  suffix: 'linked, est.',
  help: `"Linked" is an estimate. ${LINKED_ASSUMES}`,
};

/** The cost of a problem that has none of its own. */
export const BYTES: Cost = {
  unit: 'bytes',
  noun: 'Bytes',
  saved: 'Bytes saved',
  better: 'Smaller',
  worse: 'larger',
  figures: [
    LINKED,
    {
      key: 'total',
      name: 'Objects',
      title: 'Objects',
      suffix: 'objects',
      help: '"Objects" is the sum of the object files.',
    },
  ],
  byFunction: false,
  build: { folder: 'build-small', type: 'MinSizeRel' },
};
