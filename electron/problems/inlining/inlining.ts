import { PROBLEM_INFO } from '../../../shared/problems/registry';
import { nameOfRemark } from '../../compiler/remarks';
import { columnOf, type TensorSpec } from '../../compiler/tensor-spec';
import { type CallSite, type CallSites, tableOfSites } from '../../rollouts/call-sites';
import type { Problem, Trajectory } from '../../rollouts/problem';
import { parseInlineRemarks } from './remarks';
import { BLOCK_COUNT, heuristic } from './teacher';

const CALLEE_FEATURES = ['callee_conditionally_executed_blocks', 'callee_users', 'callsite_cost', 'call_penalty'];

/** Enough to tell the remark of a decision from that of a mandatory inlining, which repeats stale features. */
const IDENTIFYING_FEATURES = ['edge_count', 'cost_estimate', 'callee_users'];

export const inlining: Problem = {
  decision: { name: PROBLEM_INFO.inlining.decisionName, port: 0, type: 'int64_t', shape: [1] },
  // They describe the whole module: a policy would use them to recognize training modules, and one flip would shift every later decision.
  ignoredFeatures: ['node_count', 'edge_count'],
  // At -Oz the heuristic inlines exactly what costs nothing.
  decisiveFeature: 'cost_estimate',
  remarksPass: 'inline-ml',
  sitesOf,
  kinship,
  wasCutShort: (remarks) => remarks.some((remark) => nameOfRemark(remark) === 'ForceStop'),
  teacher: heuristic,
};

/**
 * A function goes away only when all its calls are inlined, so they are kin. The channel does not name the callee, but
 * these features tell one from another, except for trivial ones, which look alike by the hundred.
 */
function kinship(features: TensorSpec[]): (observation: Float32Array) => string | undefined {
  const [cost, blocks, ...others] = ['cost_estimate', BLOCK_COUNT, ...CALLEE_FEATURES].map((name) =>
    columnOf(features, name),
  );
  return (observation) => {
    const isTrivial = observation[cost] <= 0 && observation[blocks] === 1;
    return isTrivial ? undefined : [blocks, ...others].map((column) => observation[column]).join();
  };
}

function sitesOf(records: readonly string[], { features, observations, actions }: Trajectory): CallSites | undefined {
  const remarks = parseInlineRemarks(records);
  const columns = IDENTIFYING_FEATURES.map((name) => columnOf(features, name)).filter((column) => column >= 0);
  const sites: CallSite[] = [];
  for (const { caller, callee, location, feature } of remarks) {
    const row = sites.length * features.length;
    const isNextDecision =
      remarks.length === actions.length ||
      columns.every((column) => Math.fround(feature(features[column].name)) === observations[row + column]);
    if (isNextDecision && sites.length < actions.length) sites.push({ caller, callee, location });
  }
  return sites.length === actions.length ? tableOfSites(sites) : undefined;
}
