import { groups } from 'd3-array';
import * as z from 'zod';
import { UserError } from './errors';
import { shellQuote } from './shell-quote';

/** Something that could do more than compile, in a file that may be someone else's. Consent is for all three fields together. */
export const riskSchema = z.strictObject({
  /** Where it was found, such as "The corpus /data/chrome". */
  origin: z.string(),
  /** Goes on from the origin, such as "loads code into the compiler". */
  effect: z.string(),
  /** The flag or the command. */
  words: z.array(z.string()),
});
export type Risk = z.infer<typeof riskSchema>;

/** Thrown before anything has run or been written. The CLI and the window ask the user, and then try again. */
export class ConsentNeeded extends UserError {
  constructor(readonly risks: Risk[]) {
    super(`${describeRisks(risks)}\nThis needs your consent. Try again from the window or a terminal, or add --trust.`);
  }
}

export const REFUSED = 'Nothing was run, since consent was not given.';

/** The risks under a heading for each origin and effect. */
export function groupRisks(risks: readonly Risk[]): { heading: string; lines: string[] }[] {
  return groups(risks, ({ origin, effect }) => visible(`${origin} ${effect}:`)).map(([heading, members]) => ({
    heading,
    lines: members.map(({ words }) => visible(shellQuote(words))),
  }));
}

export function describeRisks(risks: readonly Risk[]): string {
  return groupRisks(risks)
    .map(({ heading, lines }) => [heading, ...lines].join('\n  '))
    .join('\n');
}

/** A control character could make a terminal, or a right-to-left mark a page, show another command than will run. */
export function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
