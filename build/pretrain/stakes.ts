// What each decision is worth, given how a policy answers the others. A function goes away only when every module inlines
// all its calls, so one module's yes pays for its copies at once, and earns the function only if the other modules agree.
import { sum } from '../../shared/statistics';
import type { Callee } from './label';

/** A huge callee is a gamble that can decide a whole program, so its loss counts further than its gain. */
const MOST_GAIN = 200;
const MOST_LOSS = 2000;

export interface Stake {
  row: number;
  /** What a yes saves. */
  bytes: number;
}

/** `chanceOfYes` is by row. */
export function stakesOf({ saving, copies, rows }: Callee, chanceOfYes: (row: number) => number): Stake[] {
  const calls = sum(rows.map(({ length }) => length));
  const agreement = rows.map((own) => own.reduce((least, row) => Math.min(least, chanceOfYes(row)), 1));
  return rows.flatMap((own, module) => {
    const others = agreement.reduce((product, chance, at) => (at === module ? product : product * chance), 1);
    const bytes = ((saving + copies) * others) / own.length - copies / calls;
    return own.map((row) => ({ row, bytes: Math.max(-MOST_LOSS, Math.min(MOST_GAIN, bytes)) }));
  });
}
