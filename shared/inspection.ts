import { z } from 'zod';
import type { Totals } from './reward';
import type { ModuleRow, Split } from './run-records';

export const moduleKeySchema = z.object({ /** An index into the run's corpora. */ corpus: z.int().nonnegative(), name: z.string() });
export type ModuleKey = z.infer<typeof moduleKeySchema>;

/** Names repeat between corpora. */
export function keyOf({ corpus, name }: ModuleKey): string {
  return `${corpus}/${name}`;
}

/** The modules that one step compiled, or all of them under the chosen checkpoint. */
export interface ModuleRewards {
  step: number;
  rows: ModuleRow[];
  /** Only the final result has it. */
  totals?: Partial<Record<Split | 'all', Totals>>;
}
