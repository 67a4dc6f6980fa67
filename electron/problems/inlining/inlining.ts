import { channelFlags } from '../../../shared/problems/registry';
import { nameOfRemark, parseInlineRemarks } from '../../compiler/remarks';
import { columnOf, type TensorSpec } from '../../compiler/tensor-spec';
import { type CallSite, type CallSites, tableOfSites } from '../../rollouts/call-sites';
import type { HeuristicFeed, Problem, Trajectory } from '../../rollouts/problem';

const INCLUDE_DEFAULT = ['-mllvm', '-inliner-interactive-include-default'];
const BLOCK_COUNT = 'callee_basic_block_count';
const CALLEE_FEATURES = ['callee_conditionally_executed_blocks', 'callee_users', 'callsite_cost', 'call_penalty'];

/** Enough to tell the remark of a decision from that of a mandatory inlining, which repeats stale features. */
const IDENTIFYING_FEATURES = ['edge_count', 'cost_estimate', 'callee_users'];

/** One call of a function whose three blocks cannot be merged. */
const THREE_BLOCK_CALLEE = `
declare void @effect()
define void @callee(i1 %wanted) {
  br i1 %wanted, label %act, label %done
act:
  call void @effect()
  br label %done
done:
  ret void
}
define void @caller(i1 %wanted) {
  call void @callee(i1 %wanted)
  ret void
}`;

export const inlining: Problem = {
  decision: { name: 'inlining_decision', port: 0, type: 'int64_t', shape: [1] },
  // They describe the whole module: a policy would use them to recognize training modules, and one flip would shift every later decision.
  ignoredFeatures: ['node_count', 'edge_count'],
  // At -Oz the heuristic inlines exactly what costs nothing.
  decisiveFeature: 'cost_estimate',
  hiddenUnits: [64, 32],
  advisorFlags: (base) => channelFlags('inlining', base),
  remarksPass: 'inline-ml',
  sitesOf,
  kinship,
  growthLimit: {
    liftingFlags: ['-mllvm', '-ml-advisor-size-increase-threshold=8'],
    wasReached: (remarks) => remarks.some((remark) => nameOfRemark(remark) === 'ForceStop'),
  },
  teacher: { discover },
};

/**
 * A function goes away only when all its calls are inlined, so they are kin. The channel does not name the callee, but
 * these features tell one from another, except for trivial ones, which look alike by the hundred.
 */
function kinship(features: TensorSpec[]): (observation: Float32Array) => string | undefined {
  const [cost, blocks, ...others] = ['cost_estimate', BLOCK_COUNT, ...CALLEE_FEATURES].map((name) => columnOf(features, name));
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
    const isNextDecision = remarks.length === actions.length
      || columns.every((column) => Math.fround(feature(features[column].name)) === observations[row + column]);
    if (isNextDecision && sites.length < actions.length) sites.push({ caller, callee, location });
  }
  return sites.length === actions.length ? tableOfSites(sites) : undefined;
}

/** Until May 2025, LLVM wrote the heuristic's choice over the callee's block count and left `inlining_default` at 0. */
async function discover(ask: (ir: string, flags: string[]) => Promise<Trajectory>): Promise<HeuristicFeed> {
  const { features, observations } = await ask(THREE_BLOCK_CALLEE, INCLUDE_DEFAULT);
  const overwrites = observations[columnOf(features, BLOCK_COUNT)] <= 1;
  return { flags: INCLUDE_DEFAULT, feature: overwrites ? BLOCK_COUNT : 'inlining_default', overwrites };
}
