import { channelFlags } from '../../../shared/problems/registry';
import { parseSpillCosts } from '../../compiler/remarks';
import type { Problem } from '../../rollouts/problem';

/** LLVM's `RS_Split`: a range that found no register, and waits until all the others have had their turn. */
const AWAITING_SPLIT = 2;
const DEFERRAL = 8;

export const priority: Problem = {
  decision: { name: 'priority', port: 0, type: 'float', shape: [1] },
  ignoredFeatures: [],
  hiddenUnits: [8],
  advisorFlags: (base) => channelFlags('priority', base),
  remarksPass: 'regalloc',
  functionCosts: parseSpillCosts,
  // As much of LLVM's default as its three features show: long ranges first, and deferred ones last.
  teacher: { logit: (feature) => Math.log1p(feature('li_size') / 16) - (feature('stage') === AWAITING_SPLIT ? DEFERRAL : 0) },
};
