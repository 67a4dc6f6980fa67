import { sum } from '../../../../shared/statistics';
import type { FunctionSize } from '../../../compiler/objects/summary';
import type { Rollout } from '../../../rollouts/job';
import { observationAt } from '../../../rollouts/trajectory-recorder';
import { traceAttribution } from './attribution';
import { bytesEstimator } from './estimated-bytes';

/** What inlining saves at one decision of a probe, in bytes. Negative when it costs. */
export interface FlipLabel {
  decision: number;
  saving: number;
}

/**
 * Divides each function's change in size between the flips that it is attributed to. Each takes a part in proportion
 * to the square of its estimated bytes, which is the best guess at one term of a sum when their spreads are known.
 * `copiesOf` tells how many modules share a function that is linked once.
 */
export function labelFlips(reference: Rollout, probe: Rollout, copiesOf: (name: string) => number): FlipLabel[] {
  const attribution = traceAttribution(reference, probe);
  const { actions } = probe.trajectory;
  const estimatedBytes = bytesEstimator(probe.trajectory.features);
  const varianceOf = (flip: number): number => estimatedBytes(observationAt(probe.trajectory, flip)) ** 2;
  // A flip that changed nothing is a label too: it tells of growth that buys nothing.
  const growth = new Map([...attribution.uses.values()].flatMap((flips) => Array.from(flips, (flip) => [flip, 0])));
  for (const name of new Set([...reference.object.functions.keys(), ...probe.object.functions.keys()])) {
    const before = reference.object.functions.get(name);
    const after = probe.object.functions.get(name);
    const flips =
      before && after ? attribution.body.get(name) : (attribution.uses.get(name) ?? attribution.body.get(name));
    if (!flips) continue;
    const change = chargedBytes(after, copiesOf(name)) - chargedBytes(before, copiesOf(name));
    if (change === 0) continue;
    const variance = sum(Array.from(flips, varianceOf));
    for (const flip of flips) {
      const sharers = before ? 1 : callsThatRemoveIt(name, flip, probe);
      growth.set(flip, (growth.get(flip) ?? 0) + (change * varianceOf(flip)) / variance / sharers);
    }
  }
  return Array.from(growth, ([decision, bytes]) => ({ decision, saving: actions[decision] === 1 ? -bytes : bytes }));
}

function chargedBytes(size: FunctionSize | undefined, copies: number): number {
  return size ? (size.bytes + size.unwindBytes) / (size.shared ? copies : 1) : 0;
}

/**
 * A function vanishes only when all its calls are inlined, so refusing any one of them brings all of it back.
 * Were each call credited with all those bytes, a policy that wrongly inlines a function ten times would be told ten
 * times that it is right. The flipped call shares them with the later calls that were still inlined.
 */
function callsThatRemoveIt(name: string, flip: number, { trajectory: { sites, actions } }: Rollout): number {
  if (sites?.names[sites.callees[flip]] !== name) return 1;
  return (
    1 +
    sites.callees.filter((callee, index) => callee === sites.callees[flip] && index > flip && actions[index] === 1)
      .length
  );
}
