import { PROBLEM_INFO } from '../../../shared/problems/registry';
import { MASK_FEATURE, type TensorSpec } from '../../compiler/tensor-spec';
import { FLOAT_GAIN } from '../../policy/scaling';
import type { Problem } from '../../rollouts/problem';
import { ruleTeacher } from './rule-teacher';
import { parseSpillCosts } from './spill-cost';

const decision: TensorSpec = { name: PROBLEM_INFO.eviction.decisionName, port: 0, type: 'int64_t', shape: [1] };

/**
 * Wins a tie for the last column, which is the range being allocated: choosing it evicts nothing. Ties are common, since
 * one infinite density turns all the others to 0, so the margin must be wider than the error of a fit.
 */
const TIE_BREAK = 0.15;

export const eviction: Problem = {
  decision,
  ignoredFeatures: [MASK_FEATURE],
  remarksPass: 'regalloc',
  functionCosts: parseSpillCosts,
  // The legal column of the lowest density.
  teacher: ruleTeacher(
    decision,
    (feature, isLastColumn) => (isLastColumn ? TIE_BREAK : 0) - Math.log1p(FLOAT_GAIN * feature('use_def_density')),
  ),
};
