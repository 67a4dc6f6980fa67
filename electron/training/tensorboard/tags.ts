import type { MetricName } from '../../../shared/metrics';
import type { Scalar } from './records';

/** Where ml-compiler-opt logs the same quantity: `reward/` is its ES learner's, `reward_distribution/` its PPO trainer's. */
const SHARED_TAGS: Partial<Record<MetricName, string[]>> = {
  reward_mean: ['reward/average_reward_train', 'reward_distribution/mean'],
  reward_p10: ['reward_distribution/p_10'],
  reward_p50: ['reward/50_percentile', 'reward_distribution/p_50'],
  reward_p90: ['reward_distribution/p_90'],
  win_rate: ['reward/win_probability_train'],
};

/** Every metric goes under `whittle/`, and under ml-compiler-opt's tags too where it has some. */
export function tagsOf(name: MetricName, value: number): Scalar[] {
  if (name === 'step') return [];
  const scalars = [`whittle/${name}`, ...(SHARED_TAGS[name] ?? [])].map((tag) => ({ tag, value }));
  if (name === 'reward_min') scalars.push({ tag: 'reward/regression_max_train', value: Math.min(0, value) });
  return scalars;
}
