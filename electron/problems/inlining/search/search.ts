// Each step builds the choices so far with the last step's winners merged in, and beside that a few trials, each with
// hundreds of moves on top. What each move saved is read off the linked program, and the winners wait for the next step.
import { availableParallelism } from 'node:os';
import * as z from 'zod';
import { sum } from '../../../../shared/statistics';
import type { SearchContext, Searcher, SearchStep } from '../../../learners/searcher';
import { count } from '../../../learners/settings';
import { type Build, BuildFailure } from '../../../rollouts/plans/plan-builder';
import { attribute } from './attribution';
import { CallGraph } from './call-graph';
import { type Choices, choicesOf, planOf } from './choices';
import { explain } from './explain';
import { type FunctionMove, FunctionMoves, isOwnCode } from './function-moves';
import { Claims, type Estimate, type Move, withMoves, worthOf } from './move';
import {
  attributeOptions,
  type OptionMove,
  optionMoves,
  type OptionRecord,
  packOptions,
  withResult,
  workOfOptions,
} from './option-moves';
import { byPromise, type Candidate, packFunctions, workOfFunctions } from './packing';
import { type Label, labelOf, MAX_LABELS, trainProposer } from './proposer';
import { siteMove } from './site-moves';

const settingsSchema = z.strictObject({
  trials: count
    .max(64)
    .default(Math.min(7, Math.max(3, availableParallelism() - 1)))
    .meta({
      title: 'Trials a step',
      description: 'Builds that try new moves. One more merges the winners of the last step.',
    }),
  sharing: count.default(3).meta({
    title: 'Moves a function',
    description: 'How many moves of a trial may change one function. More are quicker, and harder to tell apart.',
  }),
  inliningOnly: z.boolean().default(false).meta({
    title: 'Inlining only',
    description: 'Leave frame pointers, jump tables and every option as they are.',
  }),
  proposer: z
    .boolean()
    .default(true)
    .meta({ title: 'Learn to propose', description: 'A network learns from the moves so far which to try next.' }),
});
type Settings = z.infer<typeof settingsSchema>;

/** What a move did, and the bytes of the code that it touched then. */
type Result = Estimate & { bytes: number; subjects?: string[] };

export interface State {
  /** Built, and no larger than any before. */
  choices: Choices;
  winners: Move[];
  /** By the move's key. */
  results: Map<string, Result>;
  /** Moves by call site, which come of other moves' results. */
  proposals: FunctionMove[];
  labels: Label[];
  options: OptionRecord;
  /** For each kind of trial, the bytes that it has won over those that it promised. */
  credit: Record<Trial['kind'], number>;
}

type Trial = { worth: number } & (
  { kind: 'functions'; moves: FunctionMove[] } | { kind: 'options'; moves: OptionMove[] }
);

/** A move that promises fewer bytes is not tried. */
const LEAST_WORTH = 0.03;
const LEAST_OPTION_WORTH = 1;
const FAILED: Estimate = { gain: -1e6, spread: 0 };

export const search: Searcher<Settings, State> = {
  name: 'search',
  help: 'tunes the programs of a recorded build themselves, and gives a plan for them',
  settings: settingsSchema,
  supports: (problem) => problem === 'inlining',
  start: (space, from) => ({
    choices: choicesOf(space, from),
    winners: [],
    results: new Map(),
    proposals: [],
    labels: [],
    options: new Map(),
    credit: { functions: 1, options: 1 },
  }),
  planOf: (space, { choices, winners }) => planOf(space, withMoves(choices, winners)),
  explain,
  step,
};

async function step(before: State, context: SearchContext<Settings>): Promise<SearchStep<State>> {
  const { space, build } = context;
  const state = structuredClone(before);
  const base = await build(planOf(space, state.choices));
  if (base instanceof BuildFailure) throw base;
  const next = withMoves(state.choices, state.winners);
  // Started first, so that the cores are busy while the trials are chosen.
  const merging = build(planOf(space, next));
  const baseGraph = new CallGraph(base, space);
  const [trials, merged] = await Promise.all([
    chooseTrials(state, next, baseGraph, context).then((chosen) =>
      Promise.all(
        chosen.map(async (trial) => ({ trial, built: await build(planOf(space, withMoves(next, trial.moves))) })),
      ),
    ),
    merging,
  ]);

  const isKept = !(merged instanceof BuildFailure) && merged.text <= base.text;
  // Winners that lose together are tried again without their weaker half.
  const found = isKept ? [] : state.winners.slice(0, state.winners.length >> 1);
  for (const { key } of isKept ? [] : state.winners.slice(found.length)) state.results.get(key)!.gain = 0;
  if (isKept) state.choices = next;
  if (!(merged instanceof BuildFailure)) {
    const graph = merged === base ? baseGraph : new CallGraph(merged, space);
    for (const { trial, built } of trials) found.push(...learn(state, trial, graph, built, context));
  }
  const claims = new Claims();
  state.winners = found
    .sort((a, b) => b.gain - a.gain)
    .filter((move) => claims.allows(move) && (claims.take(move), true));
  const tried = sum(trials.map(({ trial }) => trial.moves.length));
  return { state, needs: [isKept ? merged : base], tried: tried + state.winners.length };
}

async function chooseTrials(
  state: State,
  next: Choices,
  graph: CallGraph,
  context: SearchContext<Settings>,
): Promise<Trial[]> {
  const { space, settings, seed, compute } = context;
  const propose = await trainProposer(settings.proposer ? state.labels : [], seed, compute);
  let candidates = byPromise(
    [...new FunctionMoves(space).all(graph, next), ...state.proposals]
      .filter((move) => !settings.inliningOnly || !isOwnCode(move))
      .map((move) => ({
        move,
        ...(recalled(state, move, bytesTouched(graph, move)) ??
          (move.kind === 'sites' ? { gain: move.gain, spread: move.spread } : propose(move))),
      }))
      .filter((candidate) => worthOf(candidate) >= LEAST_WORTH),
  );
  const options = (settings.inliningOnly ? [] : optionMoves(space, graph, next, state.options, seed))
    .map((move) => ({ ...move, ...recalled(state, move, move.bytes) }))
    .filter((move) => worthOf(move) >= LEAST_OPTION_WORTH);

  // The winners' own effects are not in the graph yet.
  const [unsettled, optionClaims] = [new Claims(state.winners), new Claims(state.winners)];
  const trials: Trial[] = [];
  while (trials.length < settings.trials) {
    const packed = packFunctions(candidates, unsettled, settings.sharing);
    const flips = packOptions(
      space,
      options.filter((move) => !trials.some(({ moves }) => moves.includes(move as never))),
      optionClaims,
    );
    const [worthOfFunctions, worthOfFlips] = [packed, flips].map((moves: Estimate[]) => sum(moves.map(worthOf)));
    if (packed.length + flips.length === 0) break;
    const yieldOfFunctions = (state.credit.functions * worthOfFunctions) / workOfFunctions(space, packed);
    if (yieldOfFunctions >= (state.credit.options * worthOfFlips) / workOfOptions(space, flips)) {
      const taken = new Set<Candidate>(packed);
      candidates = candidates.filter((candidate) => !taken.has(candidate));
      trials.push({ kind: 'functions', moves: packed.map(({ move }) => move), worth: worthOfFunctions });
    } else {
      for (const move of flips) optionClaims.take(move);
      trials.push({ kind: 'options', moves: flips, worth: worthOfFlips });
    }
  }
  return trials;
}

function bytesTouched(graph: CallGraph, { subjects, users }: FunctionMove): number {
  return sum([...new Set([...subjects, ...users.map(([name]) => name)])].map((name) => graph.bytesOf(name)));
}

/** What a move did before. The more its code has changed since, the less that says. */
function recalled({ results }: State, { key }: Move, bytes: number): Estimate | undefined {
  const result = results.get(key);
  return result && { gain: result.gain, spread: Math.hypot(result.spread, Math.sqrt(Math.abs(bytes - result.bytes))) };
}

/** Notes what a trial showed, and gives its winners. */
function learn(
  state: State,
  trial: Trial,
  before: CallGraph,
  built: Build | BuildFailure,
  { space }: SearchContext,
): Move[] {
  if (built instanceof BuildFailure) {
    const defined = space.surveys.get(built.unit)?.defined;
    const isSuspect = ({ flips, changes }: Move): boolean =>
      !defined || (flips ? [built.unit, ''].includes(flips.scope) : changes!.some(([name]) => defined.includes(name)));
    for (const { key } of (trial.moves as Move[]).filter(isSuspect)) state.results.set(key, { ...FAILED, bytes: 0 });
    return [];
  }
  const after = new CallGraph(built, space);
  const winners: Move[] = [];
  const note = (move: Move & Pick<Result, 'subjects'>, { gain, spread }: Estimate, bytes: number): void => {
    const { key, reverse, changes, flips, subjects } = move;
    state.results.set(key, { gain, spread, bytes, subjects });
    if (gain <= 0.5 * spread + 0.5) return;
    winners.push({ key, changes, flips, gain, spread });
    if (reverse) state.results.set(reverse, { gain: -gain, spread, bytes: bytes - gain });
  };
  if (trial.kind === 'options') {
    for (const result of attributeOptions(trial.moves, before, after)) {
      note(result.move, result, result.move.bytes);
      withResult(state.options, result.move, result.gain);
    }
  } else {
    const tried = new Set(trial.moves.map(({ key }) => key));
    state.proposals = state.proposals.filter(({ key }) => !tried.has(key));
    for (const result of attribute(trial.moves, before, after)) {
      const { move, gain } = result;
      if (!state.results.has(move.key)) state.labels.push(labelOf(move, gain));
      note(move, result, bytesTouched(before, move));
      const bySite = siteMove(result, before, after);
      if (bySite && !state.results.has(bySite.key)) state.proposals.push(bySite);
    }
    state.labels = state.labels.slice(-MAX_LABELS);
  }
  const won = sum(winners.map(({ gain }) => gain));
  state.credit[trial.kind] = 0.7 * state.credit[trial.kind] + 0.3 * Math.min(2, Math.max(0.1, won / trial.worth));
  return winners;
}
