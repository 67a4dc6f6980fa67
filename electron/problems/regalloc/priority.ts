import { PROBLEM_INFO } from '../../../shared/problems/registry';
import type { TensorSpec } from '../../compiler/tensor-spec';
import type { Problem } from '../../rollouts/problem';
import { ruleTeacher } from './rule-teacher';
import { parseSpillCosts } from './spill-cost';

const decision: TensorSpec = { name: PROBLEM_INFO.priority.decisionName, port: 0, type: 'float', shape: [1] };

/** LLVM's `RS_Split`: a range that found no register, and waits until all the others have had their turn. */
const AWAITING_SPLIT = 2;
const DEFERRAL = 8;

export const priority: Problem = {
  decision,
  ignoredFeatures: [],
  remarksPass: 'regalloc',
  functionCosts: parseSpillCosts,
  // As much of LLVM's default as its three features show: long ranges first, and deferred ones last.
  teacher: ruleTeacher(
    decision,
    (feature) => Math.log1p(feature('li_size') / 16) - (feature('stage') === AWAITING_SPLIT ? DEFERRAL : 0),
  ),
};
