import { channelFlags } from '../../../shared/problems/registry';
import { parseSpillCosts } from '../../compiler/remarks';
import { MASK_FEATURE } from '../../compiler/tensor-spec';
import { FLOAT_GAIN } from '../../policy/scaling';
import lead from './pretrained-eviction.json';
import type { Problem } from '../../rollouts/problem';

/**
 * Wins a tie for the last column, which is the range being allocated: choosing it evicts nothing. Ties are common, since
 * one infinite density turns all the others to 0, so the margin must be wider than the error of a fit.
 */
const TIE_BREAK = 0.15;

export const eviction: Problem = {
  decision: { name: 'index_to_evict', port: 0, type: 'int64_t', shape: [1] },
  ignoredFeatures: [MASK_FEATURE],
  // A function's cost is chaotic in its decisions, so minutes of compiles can place a few dozen weights and no more.
  hiddenUnits: [],
  advisorFlags: (base) => channelFlags('eviction', base),
  remarksPass: 'regalloc',
  functionCosts: parseSpillCosts,
  // The legal column of the lowest density. The channel does not tell what LLVM's default would do.
  teacher: { logit: (feature, isLastColumn) => (isLastColumn ? TIE_BREAK : 0) - Math.log1p(FLOAT_GAIN * feature('use_def_density')) },
  lead,
};
