import { sum } from '../../../../shared/statistics';
import type { Attributed } from './attribution';
import type { CallGraph } from './call-graph';
import type { FunctionMove } from './function-moves';

/** Less than this is not worth the lines in a plan. */
const LEAST_GAIN = 4;

/** From a verdict for all of a function's calls that paid in some callers only: the move that makes it in those alone. */
export function siteMove(
  { move, gain, exact }: Attributed,
  before: CallGraph,
  after: CallGraph,
): FunctionMove | undefined {
  const inlines = move.kind === 'inline' || move.kind === 'chain';
  if (!inlines && move.kind !== 'keep') return undefined;
  const users = move.users.filter(([name]) => (exact.get(name) ?? 0) > 0);
  const born = inlines ? 0 : after.bytesOf(move.subjects[0]) - before.bytesOf(move.subjects[0]);
  const expected = sum(users.map(([name]) => exact.get(name)!)) - born;
  if (expected < Math.max(0, gain) + LEAST_GAIN || users.length === move.users.length) return undefined;

  const winners = new Set(users.map(([name]) => name));
  const keptIn = new Set(move.users.flatMap(([name]) => (winners.has(name) === inlines ? [] : name)));
  const kept = new Map(move.subjects.map((name) => [name, (inlines ? after : before).callsToKeep(name, keptIn)]));
  const lines = sum([...kept.values()].map(({ length }) => length));
  if (lines === 0 || lines > 2 * expected) return undefined;
  return {
    ...move,
    key: `sites ${move.subjects[0]}`,
    kind: 'sites',
    changes: move.changes!.map(([name, change]) => [
      name,
      kept.has(name) ? { verdict: inlines ? 'always' : null, keptCalls: kept.get(name) } : change,
    ]),
    users,
    perCall: { gain: (expected + born) / sum(users.map(([, calls]) => calls)), spread: 3 },
    gain: expected,
    spread: 3,
  };
}
