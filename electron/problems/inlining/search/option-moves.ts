// LLVM's options hold for a whole compile, so each module tries one at a time, and what one module shows guides the others.
import { workOf } from '../../../../shared/measured-sample';
import { Random } from '../../../../shared/random';
import { sum } from '../../../../shared/statistics';
import type { Program } from '../../../corpus/program';
import type { SearchSpace } from '../../../learners/searcher';
import { OPTIONS, type PlanOption } from '../../../policy/plan/options';
import type { CallGraph } from './call-graph';
import { type Choices, LINK } from './choices';
import { type Claims, type Estimate, type Move, worthOf } from './move';

export interface OptionMove extends Move {
  flips: NonNullable<Move['flips']>;
  /** What its scope has of the program. */
  bytes: number;
}

/** By an option and the way that it was flipped: the bytes that it saved where it won, and those of all that tried it. */
export type OptionRecord = Map<string, { won: number; bytes: number }>;

/** An option's `promise` counts for as much as a trial on this many bytes. */
const PRIOR_BYTES = 20_000;
/** A module is left out of a trial when it promises less than this share of the best, for its compile. */
const LEAST_YIELD = 0.15;
/** A pipeline of our own would lack the link's summary or profile, which these need. */
const NEEDS_STOCK_PIPELINE = /^-f(whole-program-vtables|virtual-function-elimination|sanitize|.*profile)/;

export function optionMoves(
  space: SearchSpace,
  graph: CallGraph,
  { options }: Choices,
  record: OptionRecord,
  seed: string,
): OptionMove[] {
  return [...scopeBytes(space, graph)].flatMap(([scope, bytes]) => {
    const offered = OPTIONS.filter((option) => space.options.has(option.word) && fits(space, scope, option));
    const now = options.get(scope) ?? [];
    const moveFor = (name: string, words: string[], on: boolean, share: number): OptionMove => ({
      key: `${name} ${on} in ${scope}`,
      reverse: `${name} ${!on} in ${scope}`,
      flips: { scope, words, on },
      bytes,
      // Such an estimate is worth just its share.
      gain: 0,
      spread: (share * bytes) / worthOf({ gain: 0, spread: 1 }),
    });
    const usual = offered.filter((option) => option.usual);
    const together = moveFor(
      'usual',
      usual.map(({ word }) => word),
      true,
      sum(usual.map(({ promise }) => promise)) / 1000,
    );
    return [
      ...(now.length === 0 && usual.length > 0 ? [together] : []),
      ...offered.map(({ word, stage, promise, usual: isUsual }) => {
        const on = !now.includes(word);
        const seen = record.get(`${word} ${on}`) ?? { won: 0, bytes: 0 };
        const prior = (on ? promise : isUsual && stage !== 'linker' ? 0.5 : 0) / 1000;
        // While little is known of the options, the modules try different ones.
        const doubt = scope === LINK ? 0 : Math.sqrt(PRIOR_BYTES / (seen.bytes + PRIOR_BYTES));
        const luck = Math.exp(doubt * new Random(seed, scope, word).normal() - doubt ** 2);
        return moveFor(word, [word], on, (luck * (seen.won + prior * PRIOR_BYTES)) / (seen.bytes + PRIOR_BYTES));
      }),
    ];
  });
}

/** The most promising move of each scope that is worth its compile. The link's goes alone, as it would blur the others. */
export function packOptions(space: SearchSpace, moves: readonly OptionMove[], claims: Claims): OptionMove[] {
  const best = new Map<string, OptionMove>();
  for (const move of moves) {
    const rival = best.get(move.flips.scope);
    if ((!rival || worthOf(move) > worthOf(rival)) && claims.allows(move)) best.set(move.flips.scope, move);
  }
  const yields = new Map([...best.values()].map((move) => [move, worthOf(move) / workOfOptions(space, [move])]));
  const [first, ...others] = [...best.values()].sort((a, b) => yields.get(b)! - yields.get(a)!);
  if (!first) return [];
  if (first.flips.scope === LINK) return [first];
  const least = LEAST_YIELD * yields.get(first)!;
  return [first, ...others.filter((move) => move.flips.scope !== LINK && yields.get(move)! >= least)];
}

/** In the unit of `workOf`. */
export function workOfOptions({ modules }: SearchSpace, moves: readonly OptionMove[]): number {
  const scopes = new Set(moves.map(({ flips }) => flips.scope));
  const recompiles = moves.some(({ flips }) =>
    OPTIONS.some(({ word, stage }) => stage === 'optimizer' && flips.words.includes(word)),
  );
  const all = sum(modules.map(workOf));
  const inLink = sum(modules.filter(({ lto }) => lto !== 'none').map(workOf));
  return (
    0.1 * all +
    sum(modules.filter(({ name }) => scopes.has(name)).map(workOf)) +
    (scopes.has(LINK) ? inLink * (recompiles ? 1.2 : 0.6) : 0)
  );
}

/** Each scope gets the change in the functions that the linker took from it, and its part of what no function accounts for. */
export function attributeOptions(
  moves: readonly OptionMove[],
  before: CallGraph,
  after: CallGraph,
): (Estimate & { move: OptionMove })[] {
  const saved = new Map(moves.map(({ flips }) => [flips.scope, 0]));
  for (const [name, { owner = LINK }] of new Map([...after.functions, ...before.functions]))
    if (saved.has(owner)) saved.set(owner, saved.get(owner)! + before.bytesOf(name) - after.bytesOf(name));
  const rest = (before.build.text - after.build.text - sum(saved.values())) / sum(moves.map(({ bytes }) => bytes));
  return moves.map((move) => {
    const own = saved.get(move.flips.scope)!;
    return { move, gain: own === 0 && moves.length > 1 ? 0 : own + rest * move.bytes, spread: 0 };
  });
}

export function withResult(record: OptionRecord, { flips: { words, on }, bytes }: OptionMove, gain: number): void {
  if (words.length > 1) return;
  const seen = record.get(`${words[0]} ${on}`) ?? { won: 0, bytes: 0 };
  record.set(`${words[0]} ${on}`, { won: seen.won + Math.max(0, gain), bytes: seen.bytes + bytes });
}

function scopeBytes({ plain }: SearchSpace, { functions }: CallGraph): Map<string, number> {
  const isLto = plain.programs.some(({ lto }) => lto !== 'none');
  const bytes = new Map<string, number>();
  for (const { owner = LINK, bytes: own } of functions.values()) bytes.set(owner, (bytes.get(owner) ?? 0) + own);
  return isLto ? bytes : bytes.set(LINK, sum(bytes.values()));
}

function fits({ programs, modules }: SearchSpace, scope: string, { word, stage }: PlanOption): boolean {
  if (scope !== LINK) return stage === 'optimizer' || stage === 'codegen';
  const lto = programs.filter((program) => program.lto !== 'none');
  // The build's own option would come later on the line, and win.
  const isFree = ({ linker, args }: Program): boolean =>
    linker.kind === 'lld' && !args.some((arg) => (stage === 'linker' ? /^-O\d*$/ : /lto-newpm-passes/).test(arg));
  if (stage === 'linker') return programs.some(isFree);
  if (stage === 'import') return lto.some((program) => program.lto === 'thin');
  if (stage !== 'pipeline') return lto.length > 0;
  const kind = word.includes('thinlto<') ? 'thin' : 'full';
  return (
    lto.length > 0 &&
    lto.every(isFree) &&
    modules.every(
      ({ lto: own, flags }) => [kind, 'none'].includes(own) && !flags.some((flag) => NEEDS_STOCK_PIPELINE.test(flag)),
    )
  );
}
