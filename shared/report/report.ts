// What `whittle report --json` prints, and what the other forms and the window are drawn from.
import * as z from 'zod';
import type { Estimate } from '../student-t';

export const reportOptionsSchema = z.object({
  /** The name of the group that the others are compared with. The first when absent. */
  baseline: z.string().optional(),
  /** Sum the object files, in place of the linked size. */
  objects: z.boolean().optional(),
  /** Add a table for each test project. */
  byProject: z.boolean().optional(),
});
export type ReportOptions = z.infer<typeof reportOptionsSchema>;

/** A group's saving less the baseline's, over the seeds at which both were measured on the same code. */
export interface Difference extends Estimate {
  pairs: number;
  p?: number;
  /** Corrected for the other comparisons of the table. */
  pHolm?: number;
}

/** A group of runs that differ only in their seed. Savings are shares, as rewards are. */
export interface ReportRow {
  name: string;
  /** Those that differ among the groups. */
  settings: Record<string, unknown>;
  runs: { folder: string; seed?: number; saving: number }[];
  saving: Estimate;
  difference?: Difference;
  winRate?: number;
  /** The module or program that did worst under any seed. */
  worst?: { name: string; seed?: number; reward: number };
  /** Of training, so a score has neither. */
  compiles?: number;
  seconds?: number;
}

export interface ReportTable {
  /** The key of `HOLD_OUTS`. */
  holdOut: 'testProjects' | 'test' | 'programs';
  title: string;
  /** What is saved, such as "the text of the real links". */
  figure: string;
  baseline: string;
  rows: ReportRow[];
  notes: string[];
}

export interface Report {
  version: 1;
  tables: ReportTable[];
  notes: string[];
}
