import { greedyAction } from '../policy/exploration';
import type { CallSite } from '../problems/problem';
import type { Rollout } from '../rollouts/job';

/** The flips, by their index in the probe, that may explain a difference between two compiles. */
export interface Blame {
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
export function traceBlame(reference: Rollout, probe: Rollout): Blame {
  const blame: Blame = { body: new Map(), uses: new Map() };
  const unmatched = new Map<string, { site: CallSite; actions: number[] }>();
  reference.trajectory.sites?.forEach((site, index) => {
    const entry = unmatched.get(keyOf(site)) ?? { site, actions: [] };
    entry.actions.push(reference.trajectory.actions[index]);
    unmatched.set(keyOf(site), entry);
  });

  probe.trajectory.sites?.forEach((site, index) => {
    const { caller, callee } = site;
    const action = probe.trajectory.actions[index];
    const expected = unmatched.get(keyOf(site))?.actions.shift();
    if (action !== (expected ?? greedyAction(probe.logits[index]))) {
      add(blame.body, caller, [index]);
      add(blame.uses, callee, [index]);
    } else if (expected === undefined) {
      add(blame.uses, callee, blame.body.get(caller) ?? []);
    }
    if (action === 1) add(blame.body, caller, blame.body.get(callee) ?? []);
  });

  // Calls that only the reference was asked about came into their caller with something that the probe did not inline.
  for (const { site, actions } of unmatched.values()) {
    if (actions.length > 0 && !blame.uses.has(site.callee)) add(blame.uses, site.callee, blame.body.get(site.caller) ?? []);
  }
  return blame;
}

function keyOf({ caller, callee }: CallSite): string {
  return `${caller} ${callee}`;
}

function add(blamed: Map<string, Set<number>>, name: string, flips: Iterable<number>): void {
  for (const flip of flips) blamed.set(name, (blamed.get(name) ?? new Set<number>()).add(flip));
}
