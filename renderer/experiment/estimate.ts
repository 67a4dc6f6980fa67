import { measureOfRun } from '../../shared/measure';
import { FEWEST_MEASURED, WARM_START_MODULES, workAllowed, workOf } from '../../shared/measured-sample';
import { DEFAULT_MINUTES, learnerSettingsOf } from '../../shared/run-config';
import { SPLITS } from '../../shared/run-records';
import type { RunSummary, Workload } from '../../shared/run-summary';
import { sum } from '../../shared/statistics';
import type { Settings } from './settings';

// A line through clang 22's CPU time on the sample corpora. Single modules lie within a factor of three of it.
const START_UP_SECONDS = 0.05;
const SECONDS_A_BITCODE_BYTE = 3e-6;
/** A shorter run is mostly start-up, and says little about the pace. */
const TELLING_COMPILES = 100;
/** The most modules that a whole-corpus run takes from outside its subset. */
const MAX_OUTSIDE_MODULES = 200;

/** The LevelDB sample under clang 22, for the estimate before it is built. */
export const SAMPLE_WORKLOAD: Workload = { modules: 37, bitcodeBytes: 1_780_000, outside: 0 };

export interface SplitCounts {
  train: number;
  validation: number;
  test: number;
  /** The real links choose the checkpoint. */
  byPrograms?: boolean;
}

export interface Estimate {
  seconds: number;
  steps: number;
  jobs: number;
}

export interface Machine {
  cores: number;
  /** The seconds that a compile takes on one core. */
  pace: number;
}

export function combined(workloads: readonly Workload[]): Workload {
  const total = (key: Exclude<keyof Workload, 'hasPrograms'>): number =>
    sum(workloads.map((workload) => workload[key]));
  return {
    modules: total('modules'),
    bitcodeBytes: total('bitcodeBytes'),
    outside: total('outside'),
    hasPrograms: workloads.every(({ hasPrograms }) => hasPrograms),
  };
}

export function splitCounts(settings: Settings, { modules, outside, hasPrograms }: Workload): SplitCounts {
  const { sampler, validationShare, testShare } = settings;
  const byPrograms = (hasPrograms && measureOfRun(settings) === 'linked') || undefined;
  const heldOutShare = validationShare + (byPrograms ? 0 : testShare);
  const wanted =
    sampler === 'whole'
      ? Math.min(outside, MAX_OUTSIDE_MODULES)
      : Math.min(modules - 1, Math.round(heldOutShare * modules));
  const heldOut = heldOutShare > 0 ? wanted : 0;
  const validation = Math.round((heldOut * validationShare) / (heldOutShare || 1));
  return {
    train: sampler === 'whole' ? modules : modules - heldOut,
    validation,
    test: heldOut - validation,
    byPrograms,
  };
}

/** The pace of the newest run on the same corpora, or else a guess from the size of their bitcode. */
export function paceOf(
  workload: Workload,
  corpora: RunSummary['corpora'],
  runs: readonly RunSummary[],
  cores: number,
): { pace: number; from?: RunSummary } {
  const from = runs.find(
    (run) => run.status.compiles >= TELLING_COMPILES && JSON.stringify(run.corpora) === JSON.stringify(corpora),
  );
  if (from) return { from, pace: (from.status.seconds * jobsOf(from.settings, cores)) / from.status.compiles };
  return { pace: START_UP_SECONDS + (SECONDS_A_BITCODE_BYTE * workload.bitcodeBytes) / workload.modules };
}

function jobsOf(settings: Settings, cores: number): number {
  return Math.min(settings.jobs ?? cores, cores);
}

/** Counts every rollout as a compile, so the cache can only make a run quicker than this. */
export function estimateRun(
  settings: Settings,
  compilesAModule: number,
  workload: Workload,
  { cores, pace }: Machine,
): Estimate {
  const jobs = jobsOf(settings, cores);
  const counts = splitCounts(settings, workload);
  const work = workOf({ bitcodeBytes: workload.bitcodeBytes / workload.modules });
  const [train, validation, test] = SPLITS.map((split) =>
    Math.min(counts[split], Math.max(FEWEST_MEASURED, workAllowed(split, settings) / work)),
  );
  const { modulesPerStep, validateEvery } = learnerSettingsOf(settings);
  const sampled = settings.sampler === 'whole' ? counts.train : Math.min(counts.train, modulesPerStep);
  const secondsFor = (compiles: number): number => (compiles * pace) / jobs;
  const step = secondsFor(sampled * compilesAModule + validation / validateEvery);
  // Before the first step come the baselines and the warm start's own compiles; after the last, the chosen policy's.
  const [before, after] = [
    secondsFor(2 * (Math.min(train, WARM_START_MODULES) + validation)),
    secondsFor(train + 2 * test),
  ];
  const minutes = settings.minutes ?? (settings.steps === undefined ? DEFAULT_MINUTES : Infinity);
  const steps = Math.min(settings.steps ?? Infinity, Math.max(0, Math.floor((60 * minutes - before - after) / step)));
  return {
    seconds: steps === settings.steps ? before + steps * step + after : Math.max(before + after, 60 * minutes),
    steps,
    jobs,
  };
}

/** When the last of the runs would end, if each starts as soon as its cores are free. */
export function queueSeconds(runs: readonly Estimate[], cores: number): number {
  const freeAt = new Array<number>(cores).fill(0);
  for (const { seconds, jobs } of runs) {
    freeAt.sort((a, b) => a - b).fill(freeAt[jobs - 1] + seconds, 0, jobs);
  }
  return Math.max(...freeAt);
}

/** No more precise than an estimate deserves. */
export function roughly(seconds: number): string {
  if (seconds < 50) return `${Math.max(10, Math.round(seconds / 10) * 10)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return `${Number((seconds / 3600).toPrecision(2))} h`;
}
