import * as z from 'zod';
import type { ProgramReport } from './program-sizes';
import { addComparisons } from './reward';

/** Every key of `metrics.jsonl`, with its unit and the line that explains it. */
export const METRICS = {
  step: { title: 'Step', unit: 'count', help: 'Updates so far. Step 0 is the warm start.' },
  seconds: { title: 'Time', unit: 'seconds', help: 'Training time so far, pauses left out.' },
  compiles: { title: 'Compiles', unit: 'count', help: 'Runs of clang so far, for any purpose.' },
  cache_hits: { title: 'Cache hits', unit: 'count', help: 'Rollouts so far that needed no compile.' },
  rollouts: {
    title: 'Compiles asked for',
    unit: 'count',
    help: 'Compiles asked for so far, whether clang or the cache answered.',
  },
  compiles_per_second: { title: 'Throughput', unit: 'rate', help: 'Compiles a second during this step.' },
  failures: { title: 'Failures', unit: 'count', help: 'Compiles of this step that crashed or timed out.' },
  reward_mean: {
    title: 'Mean reward',
    unit: 'share',
    help: "Share of bytes saved over LLVM's heuristic, averaged over this step's training modules.",
  },
  reward_p10: {
    title: 'Reward, 10th percentile',
    unit: 'share',
    help: 'One training module in ten did worse than this.',
  },
  reward_p50: { title: 'Median reward', unit: 'share', help: 'The reward of the middle training module.' },
  reward_p90: {
    title: 'Reward, 90th percentile',
    unit: 'share',
    help: 'One training module in ten did better than this.',
  },
  reward_min: { title: 'Worst reward', unit: 'share', help: 'The worst training module of this step.' },
  win_rate: { title: 'Win rate', unit: 'share', help: "Share of this step's training modules that came out smaller." },
  train_total: {
    title: 'Training, objects',
    unit: 'share',
    help: "Bytes saved over this step's training modules, as a sum of object files.",
  },
  train_linked: {
    title: 'Training, linked',
    unit: 'share',
    help: "Bytes saved over this step's training modules, as an estimate of their size once linked.",
  },
  train_failed: {
    title: 'Training, failed',
    unit: 'count',
    help: "This step's training modules that failed under the policy. They count as no saving.",
  },
  validation_modules: { title: 'Validation, modules', unit: 'count', help: 'The size of the validation sample.' },
  validation_failed: {
    title: 'Validation, failed',
    unit: 'count',
    help: 'Validation modules that failed under the policy. They count as no saving.',
  },
  validation_left_out: {
    title: 'Validation, left out',
    unit: 'count',
    help: "Validation modules that the figures lack, since they failed under LLVM's heuristic.",
  },
  validation_total: {
    title: 'Validation, objects',
    unit: 'share',
    help: 'Bytes saved by the greedy policy on the validation modules, as a sum of object files.',
  },
  validation_linked: {
    title: 'Validation, linked',
    unit: 'share',
    help: 'Bytes saved by the greedy policy on the validation modules, as an estimate of their size once linked.',
  },
  validation_functions: {
    title: 'Validation, by function',
    unit: 'share',
    help: "For a cost by function: the geometric mean of each validation function's saving. It chooses the checkpoint, since a few hot loops decide the total.",
  },
  command_reward: {
    title: 'Command reward',
    unit: 'share',
    help: "Share of the reward command's cost that the greedy policy saves on the whole subset. Absent when the command failed.",
  },
  programs_reward: {
    title: 'Programs, saved',
    unit: 'share',
    help: 'Bytes saved in the real links of the recorded programs. They hold the training modules, so this is not held out.',
  },
  programs_text: { title: 'Programs, size', unit: 'bytes', help: 'The text of the recorded programs together.' },
  programs_baseline: {
    title: 'Programs, plain size',
    unit: 'bytes',
    help: 'The text of the recorded programs together, as their build makes them.',
  },
  executed_reward: {
    title: 'Instructions, saved',
    unit: 'share',
    help: "Share of a profiled program's executed instructions saved: counted in a run of its workload, or else estimated.",
  },
  moves: { title: 'Moves', unit: 'count', help: 'Search: the changes that this step tried.' },
  decisions: { title: 'Decisions', unit: 'count', help: 'Search: the lines of the best plan so far.' },
  entropy: {
    title: 'Entropy',
    unit: 'nats',
    help: 'Exact entropy of the exploring policy, averaged over sampled decisions. ln 2 is a coin toss.',
  },
  approx_entropy: {
    title: 'Approximate entropy',
    unit: 'nats',
    help: '-mean(exp(cur - gen) * cur) over sampled decisions: an importance-weighted estimate of the entropy.',
  },
  importance_ratio: {
    title: 'Importance ratio',
    unit: 'number',
    help: 'Mean of exp(cur - gen). Far from 1, approx_entropy is unreliable.',
  },
  kl: { title: 'KL', unit: 'nats', help: 'PPO: how far the update moved the policy, a decision.' },
  clip_fraction: {
    title: 'Clip fraction',
    unit: 'share',
    help: 'PPO: share of decisions whose importance ratio left the clip range.',
  },
  radius: {
    title: 'Radius',
    unit: 'number',
    help: 'Trust region: the longest next move, as a multiple of a perturbation.',
  },
  td_error: {
    title: 'TD error',
    unit: 'number',
    help: "DQN: the mean distance between an answer's value and its target, in logits.",
  },
  labels: { title: 'Labels', unit: 'count', help: 'Flipped decisions, or perturbed functions, whose effect is known.' },
  accepted: {
    title: 'Update kept',
    unit: 'number',
    help: '1 when the step changed the policy, 0 when it was refused or skipped.',
  },
  imitation_agreement: {
    title: 'Imitation agreement',
    unit: 'share',
    help: "Warm start: share of decisions that match the teacher's.",
  },
  clang_cpu_share: {
    title: 'CPU in clang',
    unit: 'share',
    help: 'Share of CPU time spent inside clang since the run last started. Linux only.',
  },
  memory_mb: { title: 'Memory', unit: 'megabytes', help: 'Resident memory of the training process, clang left out.' },
} as const;
export type MetricName = keyof typeof METRICS;

type AlwaysLogged = 'step' | 'seconds' | 'compiles' | 'reward_mean';
export type StepMetrics = Record<AlwaysLogged, number> & Partial<Record<MetricName, number>>;

export function programMetrics({ programs, executed }: ProgramReport = {}): Partial<StepMetrics> {
  if (!programs) return executed ? { executed_reward: executed.total.reward } : {};
  const { baseline, policy, reward } = addComparisons(programs);
  return { programs_reward: reward, programs_text: policy, programs_baseline: baseline };
}

/** A stored line may lack `rollouts`. The sum stands in for it, though it counts twice a rollout that took two compiles. */
export function rolloutsOf({ rollouts, compiles = 0, cache_hits = 0 }: Partial<StepMetrics>): number {
  return rollouts ?? compiles + cache_hits;
}

export const metricNameSchema = z.enum(Object.keys(METRICS) as MetricName[]);

/** Below this many nats a decision, a policy has all but stopped exploring. */
export const COLLAPSED_ENTROPY = 0.005;
