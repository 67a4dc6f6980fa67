import type { PlanDecision } from '../../../../shared/plan-report';
import type { SearchSpace } from '../../../learners/searcher';
import type { Plan } from '../../../policy/plan/plan';
import { append } from '../../../rollouts/plans/function-sizes';
import type { Build } from '../../../rollouts/plans/plan-builder';
import { CallGraph } from './call-graph';
import { choicesOf } from './choices';

/** For any function, the plan's decisions that bear on it: its own, and those about what it calls. */
export function explain(space: SearchSpace, plan: Plan, build: Build): (name: string) => PlanDecision[] {
  const graph = new CallGraph(build, space);
  const decisions = new Map<string, PlanDecision[]>();
  for (const [subject, { verdict, keptCalls = [], framePointer, noJumpTables }] of choicesOf(space, plan).functions) {
    const note = (name: string, decision: string): void => append(decisions, name, { subject, decision });
    if (framePointer) note(subject, 'Keeps a frame pointer');
    if (noJumpTables) note(subject, 'Has no jump tables');
    if (verdict) note(subject, verdict === 'always' ? 'Inlined into its callers' : 'Never inlined');
    if (verdict === 'always') for (const holder of graph.copiesOf(subject)) note(holder, 'Inlined here');
    if (verdict === 'never')
      for (const caller of graph.remaining.get(subject)?.keys() ?? []) note(caller, 'Called, not inlined');
    for (const { caller, site } of keptCalls) note(caller, `Its call at ${site} is kept`);
  }
  return (name) => decisions.get(name) ?? [];
}
