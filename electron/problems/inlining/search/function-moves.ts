// The changes that can be made to one function, each with a first guess of its gain from what the last build shows.
import { mean, sum } from '../../../../shared/statistics';
import { MANDATORY } from '../../../compiler/call-log';
import type { SearchSpace } from '../../../learners/searcher';
import type { LinkedFunction } from '../../../rollouts/plans/function-sizes';
import type { CallGraph } from './call-graph';
import type { Choices, FunctionChoice } from './choices';
import type { Estimate, FunctionChange, Move } from './move';

export const MOVE_KINDS = ['inline', 'chain', 'keep', 'release', 'sites', 'frame', 'tables'] as const;

export interface FunctionMove extends Move {
  kind: (typeof MOVE_KINDS)[number];
  /** The functions that it is about. Folded ones go together, since their code stays while any of them does. */
  subjects: string[];
  /** The functions of the program whose code it changes, each with its number of calls. */
  users: [name: string, calls: number][];
  /** What it is expected to save at each of those calls. */
  perCall: Estimate;
  /** What the proposer knows of it. */
  facts: { code: number; cost: number; unwind: number; isLocal: boolean; isPinned: boolean };
}

/** Whether it changes how its subjects are compiled, and not where they are inlined. */
export function isOwnCode({ kind }: FunctionMove): boolean {
  return kind === 'frame' || kind === 'tables';
}

/** The bytes of a call with its arguments, less the `ret` and the moves that its callee no longer needs. */
const CALL_BYTES = 7;
/** The least that a function of its own takes: a prologue, an unwind record and its index. */
const FUNCTION_BYTES = 45;
/** The unwind record of a function with a frame pointer, and the code that sets the pointer up. */
const FRAMED_BYTES = 41;
/** LLVM takes this much off the cost of a static function's only call. */
const LAST_CALL_BONUS = 15_000;
/** A call that is this cheap is a few instructions at most, and never worth keeping. */
const TRIVIAL_COST = -15;
const BYTES_PER_COST = 0.6;

export class FunctionMoves {
  private readonly defined = new Set<string>();
  /** Functions that stay in the program when every call that the inliner sees is gone. */
  private readonly pinned = new Set<string>();

  constructor({ plain, surveys }: SearchSpace) {
    for (const { name, lto } of plain.modules) {
      const { defined, declared, addressed } = surveys.get(name)!;
      for (const subject of defined) this.defined.add(subject);
      for (const subject of [...addressed, ...(lto === 'none' ? declared : [])]) this.pinned.add(subject);
    }
  }

  all(graph: CallGraph, { functions: chosen }: Choices): FunctionMove[] {
    const moves: FunctionMove[] = [];
    const grouped = new Set<string>();
    for (const [name, linked] of graph.functions) {
      if (grouped.has(name) || !this.defined.has(name)) continue;
      const subjects = linked.twins.filter((twin) => this.defined.has(twin)).sort();
      for (const twin of subjects) grouped.add(twin);
      moves.push(
        ...this.inlining(graph, subjects, linked, chosen),
        ...ownCode(subjects, linked, chosen.get(name) ?? {}),
      );
    }
    for (const name of graph.inlined.keys())
      if (this.defined.has(name) && !chosen.get(name)?.verdict) moves.push(...keeping(graph, name));
    for (const [name, { verdict, keptCalls }] of chosen) if (verdict || keptCalls) moves.push(...release(graph, name));
    return moves;
  }

  private inlining(
    graph: CallGraph,
    twins: string[],
    linked: LinkedFunction,
    chosen: Choices['functions'],
  ): FunctionMove[] {
    const subjects = twins.filter((name) => graph.remaining.has(name) && !chosen.get(name)?.verdict);
    if (subjects.length === 0) return [];
    const users = usersAmong(
      graph,
      subjects.flatMap((name) => [...graph.remaining.get(name)!]),
    );
    const calls = sum(users.map(([, count]) => count));
    const cost = mean(subjects.flatMap((name) => graph.refused.get(name)!.map((call) => call.cost)));
    const code = linked.code || cost * BYTES_PER_COST + CALL_BYTES;
    const perCall = { gain: CALL_BYTES - 0.85 * (code + linked.tables), spread: 5 + 0.15 * code };
    const isPinned = twins.some((name) => this.pinned.has(name));
    const freed = sum(twins.map((name) => graph.bytesOf(name))) * (isPinned ? 0.1 : 0.9);
    const move: FunctionMove = {
      key: `inline ${subjects[0]}`,
      reverse: `release ${subjects[0]}`,
      kind: 'inline',
      subjects,
      changes: subjects.map((name) => [name, { verdict: 'always', keptCalls: null }]),
      users,
      perCall,
      gain: freed + calls * perCall.gain,
      // Now and then a copy folds away at one call, which a move by call site can then keep.
      spread: 10 + perCall.spread * calls ** 0.75 + Math.min(40, 0.15 * code * calls),
      facts: { code, cost, unwind: linked.unwind, isLocal: linked.isLocal, isPinned },
    };
    // A wrapper that takes the function in may grow too dear to inline, and then merely stands in its place.
    const wrappers = [...new Set(subjects.flatMap((name) => graph.wrappersOf(name)))].filter(
      (name) => this.defined.has(name) && chosen.get(name)?.verdict !== 'always' && isCloseToRefusal(graph, name),
    );
    if (wrappers.length === 0) return [move];
    const pins = wrappers.map((name): [string, FunctionChange] => [name, { verdict: 'always' }]);
    return [
      { ...move, key: `chain ${subjects[0]}`, kind: 'chain', changes: [...move.changes!, ...pins] },
      { ...move, gain: 0, spread: 10 },
    ];
  }
}

function isCloseToRefusal(graph: CallGraph, name: string): boolean {
  return graph.inlined.get(name)!.some(({ cost }) => cost > -LAST_CALL_BONUS / 2);
}

/** Callers that were folded count once between them. */
function usersAmong(graph: CallGraph, calls: [string, number][]): FunctionMove['users'] {
  const users = new Map<string, number>();
  for (const [name, count] of calls)
    users.set(name, (users.get(name) ?? 0) + count / graph.functions.get(name)!.twins.length);
  return [...users];
}

function keeping(graph: CallGraph, name: string): FunctionMove[] {
  const costs = graph.inlined.get(name)!.map(({ cost }) => cost);
  const cost = costs.reduce((most, each) => Math.max(most, each));
  const isLastCall = cost < -LAST_CALL_BONUS / 2 && cost !== MANDATORY;
  if (cost <= TRIVIAL_COST && !isLastCall) return [];
  const users = usersAmong(
    graph,
    [...graph.copiesOf(name)].map((holder) => [holder, 1]),
  );
  if (users.length === 0) return [];
  const linked = graph.functions.get(name);
  const code = Math.max(0, cost + (isLastCall ? LAST_CALL_BONUS : 0)) * BYTES_PER_COST + CALL_BYTES;
  const calls = Math.max(users.length, isLastCall ? 0 : costs.length);
  const perCall = isLastCall ? { gain: code - CALL_BYTES, spread: 8 + 1.5 * Math.sqrt(code) } : { gain: -2, spread: 4 };
  return [
    {
      key: `keep ${name}`,
      reverse: `release ${name}`,
      kind: 'keep',
      subjects: [name],
      changes: [[name, { verdict: 'never', keptCalls: null }]],
      users,
      perCall,
      gain: calls * perCall.gain - (linked ? 0 : FUNCTION_BYTES + code),
      spread: 5 + perCall.spread * calls ** 0.75,
      facts: { code, cost, unwind: 0, isLocal: isLastCall, isPinned: linked !== undefined },
    },
  ];
}

/** A verdict that paid when it was made may not since its neighbours changed. */
function release(graph: CallGraph, name: string): FunctionMove[] {
  const users = usersAmong(
    graph,
    graph.usersOf(name).map((user) => [user, 1]),
  );
  if (users.length === 0) return [];
  const linked = graph.functions.get(name);
  return [
    {
      key: `release ${name}`,
      reverse: `${linked ? 'keep' : 'inline'} ${name}`,
      kind: 'release',
      subjects: [name],
      changes: [[name, { verdict: null, keptCalls: null }]],
      users,
      perCall: { gain: 0, spread: 20 },
      gain: -30,
      spread: 15,
      facts: { code: linked?.code ?? 0, cost: 0, unwind: 0, isLocal: false, isPinned: linked !== undefined },
    },
  ];
}

/** With a frame pointer, an unwind record need not follow each push and pop. It is often smaller by more than the pointer costs. */
function ownCode(
  subjects: string[],
  { code, tables, unwind, isLocal }: LinkedFunction,
  now: FunctionChoice,
): FunctionMove[] {
  const toggle = (kind: 'frame' | 'tables', field: keyof FunctionChoice, ifOn: Estimate): FunctionMove => {
    const on = !now[field];
    const estimate = on ? ifOn : { gain: -10, spread: 8 };
    return {
      key: `${kind} ${on} ${subjects[0]}`,
      reverse: `${kind} ${!on} ${subjects[0]}`,
      kind,
      subjects,
      changes: subjects.map((name) => [name, { [field]: on }]),
      users: subjects.map((name) => [name, 1 / subjects.length]),
      perCall: estimate,
      ...estimate,
      facts: { code, cost: tables, unwind, isLocal, isPinned: !on },
    };
  };
  if (code === 0) return [];
  const frameGain = unwind > 0 ? unwind - FRAMED_BYTES : -4;
  return [
    toggle('frame', 'framePointer', { gain: frameGain, spread: 4 + 0.015 * code + 0.1 * Math.abs(frameGain) }),
    ...(tables > 0 || now.noJumpTables
      ? [toggle('tables', 'noJumpTables', { gain: 0, spread: 10 + 0.2 * tables })]
      : []),
  ];
}
