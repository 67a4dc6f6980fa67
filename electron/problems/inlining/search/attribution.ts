// A trial makes hundreds of moves at once. Each function's change in the linked program is charged to those that caused it.
import { sum } from '../../../../shared/statistics';
import { append } from '../../../rollouts/plans/function-sizes';
import type { CallGraph } from './call-graph';
import { type FunctionMove, isOwnCode } from './function-moves';
import type { Estimate } from './move';

export interface Attributed extends Estimate {
  move: FunctionMove;
  /** Its gain in each function that no other move touched. */
  exact: Map<string, number>;
}

/** How much a move is expected to change one function. */
interface Share extends Estimate {
  of: Attributed;
}

export function attribute(moves: readonly FunctionMove[], before: CallGraph, after: CallGraph): Attributed[] {
  const results = moves.map((move): Attributed => ({ move, gain: 0, spread: 0, exact: new Map() }));
  const shares = new Map<string, Share[]>();
  const subjectOf = new Map<string, Attributed>();
  const twinsOf = (name: string): string[] =>
    [before, after].flatMap((graph) => graph.functions.get(name)?.twins ?? []);
  for (const of of results) {
    const { subjects, users, perCall } = of.move;
    const calls = new Map(users);
    const reached = isOwnCode(of.move)
      ? []
      : subjects.flatMap((name) => [...before.usersOf(name), ...after.usersOf(name)]);
    for (const name of new Set([...new Set([...subjects, ...reached])].flatMap(twinsOf))) {
      const count = calls.get(name);
      const expected =
        count === undefined
          ? { gain: 0, spread: perCall.spread }
          : { gain: count * perCall.gain, spread: Math.sqrt(count) * perCall.spread };
      append(shares, name, { of, ...expected });
    }
    if (!isOwnCode(of.move)) for (const name of subjects) subjectOf.set(name, of);
  }

  for (const name of new Set([...before.functions.keys(), ...after.functions.keys()])) {
    const saved = before.bytesOf(name) - after.bytesOf(name);
    const cameOrWent = before.functions.has(name) !== after.functions.has(name);
    const owner = cameOrWent ? subjectOf.get(name) : undefined;
    if (owner) {
      owner.gain += saved;
      // Other moves' code may have gone into it, and their gains must then be measured again.
      for (const { of } of saved < 0 ? shares.get(name)! : [])
        if (of !== owner) of.spread = Math.hypot(of.spread, 2 * saved);
    } else if (shares.has(name)) split(name, saved, shares.get(name)!);
    // No move touched it, so it came, went or was folded because its users changed.
    else if (saved !== 0) {
      const users = [before, after].flatMap((graph) => graph.usersOf(name));
      const causes = new Set(users.flatMap((user) => shares.get(user) ?? []).map(({ of }) => of));
      split(
        name,
        saved,
        [...causes].map((of) => ({ of, gain: 0, spread: Math.abs(saved) / causes.size })),
      );
    }
  }
  return results;
}

/** Each gets what was expected of it, and of the surprise a part that goes by its variance: a normal posterior. */
function split(name: string, saved: number, shares: readonly Share[]): void {
  const variance = sum(shares.map(({ spread }) => spread ** 2));
  const surprise = saved - sum(shares.map(({ gain }) => gain));
  for (const { of, gain, spread } of shares) {
    const part = spread ** 2 / variance;
    of.gain += gain + part * surprise;
    of.spread = Math.hypot(of.spread, spread * Math.sqrt(1 - part));
    if (shares.length === 1) of.exact.set(name, saved);
  }
}
