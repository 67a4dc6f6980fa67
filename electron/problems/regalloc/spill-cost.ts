import { UserError } from '../../../shared/errors';
import { field, nameOfRemark } from '../../compiler/remarks';

/** The weights of LLVM's own register allocation score. */
const SPILL_WEIGHTS: Record<string, number> = { Spills: 1, FoldedSpills: 1, Reloads: 4, FoldedReloads: 4, Copies: 0.2 };

/** Each function's stores, loads and copies by block frequency, from the `regalloc` pass. One that has none is left out. */
export function parseSpillCosts(records: readonly string[]): Map<string, number> {
  const costs = new Map<string, number>();
  for (const record of records) {
    // A function's remark includes those of its loops.
    if (nameOfRemark(record) !== 'SpillReloadCopies') continue;
    const parts = Object.entries(SPILL_WEIGHTS).map(
      ([kind, weight]) => weight * Number(field(record, `\n  - Total${kind}Cost:`) ?? 0),
    );
    const cost = parts.reduce((total, part) => total + part);
    if (!(cost >= 0 && cost < Infinity))
      throw new UserError('clang reported a spill cost that is not a number. Run "whittle doctor".');
    costs.set(field(record, '\nFunction:') ?? '', cost);
  }
  return costs;
}
