import type { Cost, Figure } from './problems/problem-info';

/** Every compile gives an object file, so this can be shown beside any cost. */
export const LINKED: Figure = {
  key: 'linked',
  name: 'Linked',
  title: 'Linked, estimated',
  suffix: 'linked, est.',
  // Whittle does not know the user's link, so this goes wherever a linked size is shown.
  help: '"Linked" is an estimate. It assumes one link of these modules by lld with --gc-sections and --icf=all, which keeps every external symbol that is not weak.',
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
