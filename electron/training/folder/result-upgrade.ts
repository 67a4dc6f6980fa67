import { keyOf } from '../../../shared/inspection';
import type { Totals } from '../../../shared/reward';
import { type RunResult, runResultSchema, type RunSetup } from '../../../shared/run-records';
import { addTotals } from '../../evaluation/totals';

export const storedResultSchema = runResultSchema.partial({ all: true, failures: true });

/** The first release left a module that failed out of a result, and did not say so. Its setup tells which they are. */
export function upgradeResult(stored: Omit<RunResult, 'all' | 'failures'>, setup: RunSetup | undefined): RunResult {
  const measured = new Set(stored.rows.map(keyOf));
  const failures = (setup?.modules ?? [])
    .filter((module) => !measured.has(keyOf(module)))
    .map(({ corpus, name, split }) => ({ corpus, name, split, reason: 'a compile of it failed' }));
  const lacking = (totals: Totals, lacks: unknown[]): Totals => ({ ...totals, leftOut: lacks.length });
  const splits = Object.entries(stored.splits).map(([key, totals]) => [
    key,
    lacking(
      totals,
      failures.filter(({ split }) => split === key),
    ),
  ]);
  const corpora = stored.corpora.map((totals, index) =>
    lacking(
      totals,
      [...failures, ...(setup?.skipped ?? [])].filter(({ corpus }) => corpus === index),
    ),
  );
  return { ...stored, splits: Object.fromEntries(splits), corpora, all: addTotals(corpora), failures };
}
