import { settingOf } from '../../../policy/plan/options';
import type { Choices, FunctionChoice } from './choices';

/** A belief about the bytes that something saves: its mean, and its standard deviation. */
export interface Estimate {
  gain: number;
  spread: number;
}

/** A change to the choices, which is tried and then kept or dropped whole. */
export interface Move extends Estimate {
  /** Names it from one step to the next. */
  key: string;
  /** The key of the move that undoes it. */
  reverse?: string;
  changes?: [name: string, change: FunctionChange][];
  flips?: { scope: string; words: string[]; on: boolean };
}

/** `null` takes a choice away, and survives JSON. */
export type FunctionChange = { [Field in keyof FunctionChoice]: FunctionChoice[Field] | null };

export function withMoves(choices: Choices, moves: readonly Move[]): Choices {
  const [functions, options] = [new Map(choices.functions), new Map(choices.options)];
  for (const { changes = [], flips } of moves) {
    for (const [name, change] of changes) {
      const fields = Object.entries({ ...functions.get(name), ...change }).filter(([, value]) => value);
      if (fields.length > 0) functions.set(name, Object.fromEntries(fields));
      else functions.delete(name);
    }
    if (!flips) continue;
    const settings = flips.words.map(settingOf);
    const others = (options.get(flips.scope) ?? []).filter((word) => !settings.includes(settingOf(word)));
    options.set(flips.scope, [...others, ...(flips.on ? flips.words : [])].sort());
  }
  return { functions, options };
}

/** Which choices are spoken for, so that no two moves of one build change the same. */
export class Claims {
  private readonly taken = new Map<string, unknown>();

  constructor(moves: readonly Move[] = []) {
    for (const move of moves) this.take(move);
  }

  allows(move: Move): boolean {
    return claimsOf(move).every(([what, value]) => !this.taken.has(what) || this.taken.get(what) === value);
  }

  take(move: Move): void {
    for (const [what, value] of claimsOf(move)) this.taken.set(what, value);
  }
}

/** Moves may share a wrapper, which they all want inlined and leave otherwise as it is. Any other claim is a move's own. */
function claimsOf({ key, changes = [], flips }: Move): [string, unknown][] {
  return [
    ...changes.map(([name, change]): [string, unknown] => {
      const fields = Object.keys(change);
      return [`${name} ${fields[0]}`, fields.length === 1 && change.verdict === 'always' ? 'wrapper' : key];
    }),
    ...(flips?.words ?? []).map((word): [string, unknown] => [`${flips?.scope} ${settingOf(word)}`, key]),
  ];
}

/** What trying a move is worth: the mean of its gain where that is above zero, by a smooth form of the normal curve's. */
export function worthOf({ gain, spread }: Estimate): number {
  const scale = 0.58 * spread;
  return gain > 20 * scale ? gain : scale > 0 ? scale * Math.log1p(Math.exp(gain / scale)) : 0;
}
