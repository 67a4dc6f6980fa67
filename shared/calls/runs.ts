import * as z from 'zod';
import type { BundleOutcome } from '../bundle';
import { type Calls, takes } from '../call';
import type { LearnerDescription } from '../learner-description';
import { metricNameSchema } from '../metrics';
import { type Report, reportOptionsSchema } from '../report/report';
import { commonConfigSchema } from '../run-config';
import {
  MAX_SWEEP_RUNS,
  type MetricsChunk,
  metricsCursorSchema,
  type RunChanges,
  type RunDetail,
  runIdSchema,
  runLabelsSchema,
  type RunListing,
  runNameSchema,
  type Workload,
} from '../run-summary';

export const TRASH_DAYS = 7;

export interface TrashedRun {
  /** Its folder's name in the trash. */
  folder: string;
  name: string;
  deletedAt: string;
  /** Absent while a listed policy lies in it. */
  keptUntil?: string;
}

const oneRun = z.object({ id: runIdSchema });
const place = z.string().min(1);
const someRuns = z.object({ ids: z.array(runIdSchema) });
const someTrash = z.object({ folders: z.array(z.string()) });
/** The learners' settings pass here, and are checked by the learner that they belong to. */
const runConfigSchema = commonConfigSchema.loose();
const settingsSchema = runConfigSchema.omit({ corpora: true });
const { corpora } = runConfigSchema.shape;
const plannedRun = z.object({ name: runNameSchema, settings: settingsSchema });

export const runsCalls = {
  'runs.list': takes(z.void()).gives<RunListing>(),
  'runs.detail': takes(oneRun).gives<RunDetail>(),
  /** The rows after the cursor of an earlier answer, or all of them. */
  'runs.metrics': takes(
    oneRun.extend({ names: z.array(metricNameSchema).max(100), after: metricsCursorSchema.optional() }),
  ).gives<MetricsChunk>(),
  'runs.report': takes(someRuns.extend(reportOptionsSchema.shape)).gives<Report>(),
  /** Lists a run folder from elsewhere, and gives its id. */
  'runs.add': takes(z.object({ path: z.string().min(1) })).gives<string>(),
  'runs.bundle': takes(oneRun.extend({ file: place })).gives<BundleOutcome>(),
  /** Unpacks into the data folder. */
  'runs.unbundle': takes(z.object({ file: place })).gives<BundleOutcome & { id: string }>(),
  /** Points a run at the new place of one of its corpora. */
  'runs.relocate': takes(oneRun.extend({ from: place, to: place })).gives<void>(),
  /** The cores that the queue may fill. */
  'runs.cores': takes(z.void()).gives<number>(),
  /** An entry for each corpus. */
  'runs.workload': takes(z.object({ corpora, clang: z.string().optional() })).gives<Workload[]>(),
  'runs.learners': takes(z.void()).gives<LearnerDescription[]>(),
  /** For each run, how many compiles a step takes of each module. */
  'runs.compilesAModule': takes(z.object({ runs: z.array(settingsSchema).max(MAX_SWEEP_RUNS) })).gives<number[]>(),
  /** Runs the config's reward command once, on plain clang's objects, and gives its costs. */
  'runs.tryCommand': takes(runConfigSchema).gives<number[]>(),
  /** Starts a run at once, and gives its id. */
  'runs.launch': takes(z.object({ name: runNameSchema, config: runConfigSchema })).gives<string>(),
  /** Queues a sweep, whose runs start as cores come free, and gives their ids. */
  'runs.enqueue': takes(
    z.object({ name: runNameSchema, corpora, runs: z.array(plannedRun).min(1).max(MAX_SWEEP_RUNS) }),
  ).gives<string[]>(),
  'runs.pause': takes(oneRun).gives<void>(),
  'runs.resume': takes(oneRun).gives<void>(),
  'runs.stop': takes(oneRun).gives<void>(),
  'runs.label': takes(oneRun.extend(runLabelsSchema.partial().shape)).gives<void>(),
  'runs.remove': takes(someRuns).gives<void>(),
  /** Undoes `runs.remove`. */
  'runs.restore': takes(someRuns).gives<void>(),
  'runs.trash': takes(z.void()).gives<TrashedRun[]>(),
  'runs.putBack': takes(someTrash).gives<void>(),
  'runs.erase': takes(someTrash).gives<void>(),
} satisfies Calls;

/** Each event's name and payload. */
export interface RunsEvents {
  'runs.changed': RunChanges;
}
