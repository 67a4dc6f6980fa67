import type { StepMetrics } from '../../shared/metrics';
import { costOf } from '../../shared/problems/registry';
import type { Totals } from '../../shared/reward';
import type { ModuleRow } from '../../shared/run-records';
import { mean, quantile } from '../../shared/statistics';
import { savingByFunction } from '../evaluation/objective';
import { totalsOf } from '../evaluation/totals';
import type { MeasuredModules } from './run-compiles';
import type { Training } from './trainer';

/** What the history keeps of one split at one step. */
export interface SplitRecord<Metrics = Partial<StepMetrics>> {
  metrics: Metrics;
  rows: ModuleRow[];
  totals: Totals;
}

export function trainingRecord(
  { compiles }: Training,
  { outcomes, failed, leftOut }: MeasuredModules,
): SplitRecord<Pick<StepMetrics, 'reward_mean'> & Partial<StepMetrics>> {
  const [rows, totals] = [compiles.rows(outcomes, 'train'), totalsOf({ outcomes, failed, leftOut: leftOut.length })];
  const measured = rows.map(({ reward }) => reward);
  // As in a total, a failed module saves nothing and waters down no loss.
  const rewards = [...measured, ...failed.map(() => Math.min(0, quantile(measured, 0)))];
  const metrics = {
    reward_mean: mean(rewards),
    reward_min: quantile(rewards, 0),
    reward_p10: quantile(rewards, 0.1),
    reward_p50: quantile(rewards, 0.5),
    reward_p90: quantile(rewards, 0.9),
    win_rate: mean(rewards.map((reward) => Number(reward > 0))),
    train_total: totals.total.reward,
    train_linked: totals.linked.reward,
    train_failed: totals.failed,
  };
  return { metrics, rows, totals };
}

export function validationRecord(
  { compiles, config, modules }: Training,
  { outcomes, failed, leftOut }: MeasuredModules,
): SplitRecord {
  const unsampled = modules.filter((module) => module.split === 'validation' && module.unsampled).length;
  const totals = totalsOf({ outcomes, failed, leftOut: leftOut.length, unsampled });
  const counts = {
    validation_modules: outcomes.length + failed.length + leftOut.length,
    validation_failed: failed.length,
    validation_left_out: leftOut.length,
  };
  const byFunction = (): number => {
    const unchanged = failed.map((module) => ({ module, rollout: module.baseline }));
    return Math.min(savingByFunction(outcomes), savingByFunction([...outcomes, ...unchanged]));
  };
  const savings =
    outcomes.length + failed.length === 0
      ? {}
      : {
          validation_total: totals.total.reward,
          validation_linked: totals.linked.reward,
          validation_functions: costOf(config).byFunction ? byFunction() : undefined,
        };
  return { metrics: { ...savings, ...counts }, rows: compiles.rows(outcomes, 'validation'), totals };
}
