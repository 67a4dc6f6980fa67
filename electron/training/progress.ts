import { readFileSync } from 'node:fs';
import { rolloutsOf, type StepMetrics } from '../../shared/metrics';
import { DEFAULT_MINUTES, type RunConfig } from '../../shared/run-config';
import type { RunFailure, RunStatus } from '../../shared/run-records';
import type { RolloutResult } from '../rollouts/job';
import type { RunRequest } from './folder/run-folder';

export interface TrainingListener {
  onStatus?: (status: RunStatus) => void;
  onStep?: (metrics: StepMetrics) => void;
  onFailure?: (failure: RunFailure) => void;
  onNotice?: (message: string) => void;
  /** What this process itself asks of the run. Others ask through the run's folder. */
  request?: () => RunRequest | undefined;
}

type Usage = Pick<StepMetrics, 'step' | 'seconds' | 'compiles'> & Partial<StepMetrics>;

/** The share of a run's minutes that may be kept for the final measurement. */
const MOST_FOR_FINAL = 1 / 3;

/** A run's clock, its counts, and how far it has come. None of this reaches a learner. */
export class RunProgress {
  bestStep?: number;
  /** What holds up a run on remote workers. It is shown in place of the activity. */
  waitingFor?: string;
  /** The compiles that the final measurement will take, in the unit of `workOf`. */
  finalWork = 0;
  /** What it takes beside those. */
  finalWaitSeconds = 0;
  private activity = 'Reading the corpus';
  private batch = { queued: 0, finished: 0 };
  private furthest = 0;
  private workInStep = 0;
  private secondsForWork = 0;
  /** Once training is over: the compiles that the final measurement takes, and when it began. */
  private final?: { compiles: number; from: number; progress: number };
  private lastStep: Usage;
  private lastStepSeconds = 0;
  private lastStepRollouts = Infinity;
  private compiles: number;
  private cacheHits: number;
  private rollouts: number;
  private failures = 0;
  private readonly startedAt: number;
  private readonly budgetSeconds: number;

  constructor(
    private readonly config: RunConfig,
    private readonly createdAt: string,
    resumedFrom: StepMetrics | undefined,
    readonly listener: TrainingListener,
  ) {
    this.lastStep = resumedFrom ?? { step: -1, seconds: 0, compiles: 0 };
    this.compiles = this.lastStep.compiles;
    this.cacheHits = this.lastStep.cache_hits ?? 0;
    this.rollouts = rolloutsOf(this.lastStep);
    this.startedAt = performance.now() - this.lastStep.seconds * 1000;
    this.budgetSeconds = 60 * (config.minutes ?? (config.steps === undefined ? DEFAULT_MINUTES : Infinity));
  }

  get seconds(): number {
    return (performance.now() - this.startedAt) / 1000;
  }

  /** A run always gets its warm start, however short its time. */
  get isOutOfTime(): boolean {
    return this.lastStep.step >= 0 && this.seconds >= this.trainingSeconds;
  }

  /** A step that would be cut off by the clock is not worth starting. */
  get hasRoomForStep(): boolean {
    return (
      this.lastStep.step < (this.config.steps ?? Infinity) &&
      this.seconds + 0.8 * this.lastStepSeconds < this.trainingSeconds
    );
  }

  /** The final measurement comes out of the budget too. */
  private get trainingSeconds(): number {
    return this.budgetSeconds - Math.min(this.finalSeconds, MOST_FOR_FINAL * this.budgetSeconds);
  }

  /** At the pace of the last step. */
  private get finalSeconds(): number {
    return this.finalWork * this.secondsForWork + this.finalWaitSeconds;
  }

  beginFinal(compiles: number): void {
    this.final = { compiles, from: this.seconds, progress: this.share() };
    this.begin('Measuring the result');
  }

  begin(activity: string): void {
    this.activity = activity;
    this.batch = { queued: 0, finished: 0 };
  }

  noteQueued(): void {
    this.batch.queued++;
  }

  /** Work that is not counted by the compile. */
  noteWork(work: number): void {
    this.workInStep += work;
  }

  noteFinished({ ok, compiles }: RolloutResult, work: number): void {
    this.workInStep += work;
    this.batch.finished++;
    this.rollouts++;
    this.compiles += compiles;
    if (compiles === 0) this.cacheHits++;
    if (!ok) this.failures++;
  }

  /** The metrics that tell what a step cost. */
  finishStep(step: number): Usage {
    const { seconds, compiles, failures } = this;
    const duration = seconds - this.lastStep.seconds;
    this.lastStepSeconds = step > 0 ? duration : 0;
    this.secondsForWork = this.workInStep > 0 ? duration / this.workInStep : this.secondsForWork;
    this.workInStep = 0;
    this.lastStepRollouts = this.batch.finished || Infinity;
    this.batch = { queued: 0, finished: 0 };
    this.failures = 0;
    this.lastStep = {
      step,
      seconds,
      compiles,
      failures,
      cache_hits: this.cacheHits,
      rollouts: this.rollouts,
      compiles_per_second: (compiles - this.lastStep.compiles) / duration,
      clang_cpu_share: childCpuShare(),
      memory_mb: process.memoryUsage.rss() / 2 ** 20,
    };
    return this.lastStep;
  }

  status(state: RunStatus['state']): RunStatus {
    const { seconds, compiles, bestStep, createdAt, batch } = this;
    const { step } = this.lastStep;
    const progress = state === 'finished' ? 1 : this.share();
    const running = {
      activity:
        this.waitingFor ?? this.activity + (batch.queued > 0 ? `: ${batch.finished} of ${batch.queued} compiles` : ''),
      secondsLeft: this.secondsLeft(),
      pid: process.pid,
    };
    const activity = state[0].toUpperCase() + state.slice(1);
    const status = { version: 1, state, activity, step, seconds, compiles, progress, bestStep, createdAt } as const;
    return state === 'running' ? { ...status, ...running } : status;
  }

  private share(): number {
    const { seconds, final, batch } = this;
    if (final) return final.progress + (0.99 - final.progress) * Math.min(1, batch.finished / final.compiles);
    const left = this.secondsLeft();
    // A bar that went back would read as lost work.
    this.furthest = Math.max(this.furthest, left === undefined ? 0 : Math.min(0.95, seconds / (seconds + left)));
    return this.furthest;
  }

  private secondsLeft(): number | undefined {
    const { seconds, final, batch } = this;
    const [step, steps] = [this.lastStep.step, this.config.steps ?? Infinity];
    const inProportion = (spent: number, done: number, total: number): number =>
      done > 0 ? (spent * Math.max(0, total - done)) / done : Infinity;
    if (final)
      return batch.finished > 0
        ? inProportion(seconds - final.from, batch.finished, final.compiles)
        : this.finalSeconds;
    const bySteps = inProportion(seconds, step + 1 + Math.min(0.9, batch.finished / this.lastStepRollouts), steps + 1);
    // The warm start ends however short the time is, and the result is still to be measured after it.
    const byClock = Math.max(step < 0 ? seconds / 2 : 0, this.trainingSeconds - seconds);
    const left = Math.min(bySteps, byClock) + this.finalSeconds;
    return Number.isFinite(left) ? left : undefined;
  }
}

/** Node cannot tell the CPU time of its children, but Linux can. */
function childCpuShare(): number | undefined {
  if (process.platform !== 'linux') return undefined;
  const stat = readFileSync('/proc/self/stat', 'utf8');
  const [user, system, childUser, childSystem] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 15)
    .map(Number);
  return (childUser + childSystem) / (user + system + childUser + childSystem);
}
