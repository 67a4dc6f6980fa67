import * as z from 'zod';
import { describeGaps } from './coverage';
import type { MetricName } from './metrics';
import type { Cost } from './problems/problem-info';
import type { Totals } from './reward';
import type { RunConfig } from './run-config';
import type { RunFailure, RunResult, RunSetup, RunStatus } from './run-records';

/** Each stands out from both themes' backgrounds. */
export const RUN_COLOURS = {
  Blue: '#3b82f6',
  Orange: '#e8710a',
  Green: '#16a34a',
  Pink: '#ec4899',
  Violet: '#8b5cf6',
  Teal: '#0d9ba8',
  Gold: '#b58a00',
  Red: '#e5484d',
  Slate: '#74849c',
  Olive: '#7a9a1e',
} as const;

export const MAX_SWEEP_RUNS = 256;
export const MAX_NAME_LENGTH = 200;

export const runIdSchema = z.string().regex(/^[0-9a-f]{12}$/);
export const runNameSchema = z.string().trim().min(1).max(MAX_NAME_LENGTH);

/** What the user may change about a run at any time. */
export const runLabelsSchema = z.object({
  name: runNameSchema,
  notes: z.string().max(20_000),
  colour: z.string().regex(/^#[0-9a-f]{6}$/i),
});
export type RunLabels = z.infer<typeof runLabelsSchema>;

/** The runs that were queued together. */
export const sweepSchema = z.object({ id: z.string(), name: z.string() });
export type Sweep = z.infer<typeof sweepSchema>;

export type MetricValues = Partial<Record<MetricName, number>>;

/** Shares saved at one step. */
export interface Score {
  /** Only a run that counts bytes has it. */
  linked?: number;
  /** `linked` is no estimate, but of the recorded programs' real links. There is no `total` then. */
  byPrograms?: boolean;
  total?: number;
  /** `total` is of the reward command's cost, not the problem's own. */
  byCommand?: boolean;
  /** What the figures lack, in sentences. */
  gaps?: string;
}

export interface RunSummary extends RunLabels {
  id: string;
  root: string;
  /** The run lies outside the data folder, so deleting it only takes it off the list. */
  external: boolean;
  sweep?: Sweep;
  status: RunStatus;
  /** A request that the training process has yet to act on. */
  pending?: 'pause' | 'stop';
  /** The config, less the corpora, whose subsets can be long. */
  settings: Omit<RunConfig, 'corpora'>;
  /** `subsetSize` is absent when the run takes the whole corpus. */
  corpora: { path: string; subsetSize?: number }[];
  /** Equal for runs that differ only in their seed, or in settings that change no result. */
  groupKey: string;
  /** What `best` and `latest` are measured on. */
  chosenOn: RunSetup['chosenOn'];
  /** At the best checkpoint. */
  best?: Score;
  /** At the last step that was measured. */
  latest?: Score;
  /** The chosen checkpoint on the test modules, once the run has finished. */
  test?: Score;
  /** The same on the test projects together: by the real links of those that were recorded. */
  projects?: Score;
  /** The last logged value of each metric that the run has. */
  last: MetricValues;
  /** Changes whenever the metrics do. */
  metricsBytes: number;
}

/** A run whose files cannot be read. */
export interface DamagedRun {
  id: string;
  root: string;
  external: boolean;
  cause: string;
}

export interface RunListing {
  runs: RunSummary[];
  damaged: DamagedRun[];
}

export interface RunChanges extends RunListing {
  /** Ids. */
  removed: string[];
}

export interface SweepEnd extends Sweep {
  finished: number;
  failed: number;
}

/** How much compiling the choice of a corpus means. */
export interface Workload {
  /** The usable modules that were chosen, and their size together. */
  modules: number;
  bitcodeBytes: number;
  /** The usable modules that the subset leaves out. */
  outside: number;
  /** A recorded program holds modules that take a policy, so its real link can choose the checkpoint. */
  hasPrograms?: boolean;
}

export interface RunDetail {
  config: RunConfig;
  /** The same for runs that began from the same policy, though each keeps a copy of its own. */
  initialPolicyName?: string;
  setup?: RunSetup;
  result?: RunResult;
  /** On a profiled corpus: the result's, or until then the best checkpoint's. */
  executed?: RunResult['executed'];
  /** The steps that have a checkpoint, and its folder. */
  checkpoints: { step: number; path: string }[];
  /** The folders of the corpora and test projects that are no longer there. */
  missingCorpora: string[];
  /** The most recent of `failureCount`. */
  failures: RunFailure[];
  failureCount: number;
  /** A shell command that trains the same run again. */
  command: string;
}

/** How much of `metrics.jsonl` a reader has seen. `mark` tells whether that part has been rewritten since. */
export const metricsCursorSchema = z.object({
  rows: z.int().nonnegative(),
  bytes: z.int().nonnegative(),
  mark: z.int(),
});
export type MetricsCursor = z.infer<typeof metricsCursorSchema>;

/** A value a step, NaN where the step did not log the metric. */
export type MetricColumns<Name extends MetricName = MetricName> = Record<Name, Float64Array>;

export interface MetricsChunk {
  /** The row at which the columns begin: 0 when the history was rewritten. */
  from: number;
  columns: Partial<MetricColumns>;
  cursor: MetricsCursor;
}

export function isActive({ status }: Pick<RunSummary, 'status'>): boolean {
  return status.state === 'running' || status.state === 'queued';
}

/** The activity of a queued run whose process has been started. */
export const STARTING = 'Starting';

export function isStarting({ status }: Pick<RunSummary, 'status'>): boolean {
  return status.state === 'queued' && status.activity === STARTING;
}

export function scoreOfTotals(totals: Totals, { figures }: Cost): Score {
  const linked = figures.some(({ key }) => key === 'linked') ? totals.linked.reward : undefined;
  return { linked, total: totals.total.reward, gaps: describeGaps(totals) || undefined };
}
