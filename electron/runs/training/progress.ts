import { readFileSync } from 'node:fs';
import { rolloutsOf, type StepMetrics } from '../../../shared/metrics';
import { DEFAULT_MINUTES, type RunConfig } from '../../../shared/run-config';
import type { RunFailure, RunStatus } from '../../../shared/run-records';
import type { RolloutResult } from '../../rollouts/job';
import type { RunRequest } from '../run-folder';

export interface TrainingListener {
  onStatus?: (status: RunStatus) => void;
  onStep?: (metrics: StepMetrics) => void;
  onFailure?: (failure: RunFailure) => void;
  onNotice?: (message: string) => void;
  /** What this process itself asks of the run. Others ask through the run's folder. */
  request?: () => RunRequest | undefined;
}

type Usage = Pick<StepMetrics, 'step' | 'seconds' | 'compiles'> & Partial<StepMetrics>;

/** A run's clock, its counts, and how far it has come. None of this reaches a learner. */
export class RunProgress {
  bestStep?: number;
  /** What holds up a run on remote workers. It is shown in place of the activity. */
  waitingFor?: string;
  private activity = 'Reading the corpus';
  private batch = { queued: 0, finished: 0 };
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
    return this.lastStep.step >= 0 && this.seconds >= this.budgetSeconds;
  }

  /** A step that would be cut off by the clock is not worth starting. */
  get hasRoomForStep(): boolean {
    return this.lastStep.step < (this.config.steps ?? Infinity) && this.seconds + 0.8 * this.lastStepSeconds < this.budgetSeconds;
  }

  begin(activity: string): void {
    this.activity = activity;
    this.batch = { queued: 0, finished: 0 };
  }

  noteQueued(): void {
    this.batch.queued++;
  }

  noteFinished({ ok, compiles }: RolloutResult): void {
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
    this.lastStepRollouts = this.batch.finished || Infinity;
    this.batch = { queued: 0, finished: 0 };
    this.failures = 0;
    this.lastStep = {
      step, seconds, compiles, failures,
      cache_hits: this.cacheHits,
      rollouts: this.rollouts,
      compiles_per_second: (compiles - this.lastStep.compiles) / duration,
      clang_cpu_share: childCpuShare(),
      memory_mb: process.memoryUsage.rss() / 2 ** 20,
    };
    return this.lastStep;
  }

  status(state: RunStatus['state']): RunStatus {
    const { seconds, compiles, bestStep, createdAt, batch, lastStep: { step } } = this;
    const stepsDone = step + 1 + Math.min(0.9, batch.finished / this.lastStepRollouts);
    const progress = state === 'finished' ? 1 : Math.min(0.99, Math.max(seconds / this.budgetSeconds, stepsDone / ((this.config.steps ?? Infinity) + 1)));
    const running = {
      activity: this.waitingFor ?? this.activity + (batch.queued > 0 ? `: ${batch.finished} of ${batch.queued} compiles` : ''),
      secondsLeft: progress > 0 ? seconds / progress - seconds : undefined,
      pid: process.pid,
    };
    const activity = state[0].toUpperCase() + state.slice(1);
    return { version: 1, state, activity, step, seconds, compiles, progress, bestStep, createdAt, ...(state === 'running' ? running : {}) };
  }
}

/** Node cannot tell the CPU time of its children, but Linux can. */
function childCpuShare(): number | undefined {
  if (process.platform !== 'linux') return undefined;
  const stat = readFileSync('/proc/self/stat', 'utf8');
  const [user, system, childUser, childSystem] = stat.slice(stat.lastIndexOf(')') + 2).split(' ').slice(11, 15).map(Number);
  return (childUser + childSystem) / (user + system + childUser + childSystem);
}
