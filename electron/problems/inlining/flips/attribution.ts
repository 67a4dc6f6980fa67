import { indexIn } from '../../../../shared/index-in';
import { greedyAction } from '../../../policy/exploration';
import { siteAt } from '../../../rollouts/call-sites';
import type { Rollout } from '../../../rollouts/job';

/** The flips, by their index in the probe, that may explain a difference between two compiles. */
export interface Attribution {
  /** Why a function's code may differ. */
  body: Map<string, Set<number>>;
  /** Why a function may have gained or lost callers, and so appeared or vanished. */
  uses: Map<string, Set<number>>;
}

/**
 * Follows each flip of a probe through the decisions after it. A flip changes its caller, and whatever that is inlined
 * into. It can also tip the policy's later answers, and each of those counts as a flip of its own. Otherwise a trivial
 * call that happens to tip a costly mistake would be taught to stay, in place of the mistake being corrected.
 */
export function traceAttribution(reference: Rollout, probe: Rollout): Attribution {
  const attribution: Attribution = { body: new Map(), uses: new Map() };
  const [before, after] = [reference.trajectory.sites, probe.trajectory.sites];
  if (!before || !after) return attribution;
  const indexes = new Map(after.names.map((name, index) => [name, index]));
  const renumbered = before.names.map((name) => indexIn(indexes, name));
  const keyOf = (caller: number, callee: number): number => caller * indexes.size + callee;
  const unmatched = new Map<number, { first: number; actions: number[] }>();
  reference.trajectory.actions.forEach((action, index) => {
    const key = keyOf(renumbered[before.callers[index]], renumbered[before.callees[index]]);
    const entry = unmatched.get(key) ?? { first: index, actions: [] };
    entry.actions.push(action);
    unmatched.set(key, entry);
  });

  probe.trajectory.actions.forEach((action, index) => {
    const { caller, callee } = siteAt(after, index);
    const expected = unmatched.get(keyOf(after.callers[index], after.callees[index]))?.actions.shift();
    if (action !== (expected ?? greedyAction(probe.logits[index]))) {
      add(attribution.body, caller, [index]);
      add(attribution.uses, callee, [index]);
    } else if (expected === undefined) {
      add(attribution.uses, callee, attribution.body.get(caller) ?? []);
    }
    if (action === 1) add(attribution.body, caller, attribution.body.get(callee) ?? []);
  });

  // Calls that only the reference was asked about came into their caller with something that the probe did not inline.
  for (const { first, actions } of unmatched.values()) {
    const { caller, callee } = siteAt(before, first);
    if (actions.length > 0 && !attribution.uses.has(callee))
      add(attribution.uses, callee, attribution.body.get(caller) ?? []);
  }
  return attribution;
}

function add(causes: Map<string, Set<number>>, name: string, flips: Iterable<number>): void {
  for (const flip of flips) causes.set(name, (causes.get(name) ?? new Set<number>()).add(flip));
}
