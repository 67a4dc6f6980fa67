import * as z from 'zod';
import { Random } from '../../shared/random';
import type { RunConfig } from '../../shared/run-config';
import type { SettingFault, StepContext } from './learner';

export const traceSettings = {
  traces: z.enum(['all', 'random']).default('all').meta({
    title: 'Traces',
    description: "Score each pair of perturbations by all of the reward command's traces, or by one drawn at random.",
  }),
};
type TraceSettings = { traces: z.infer<typeof traceSettings.traces> };

/**
 * The one trace that scores both halves of a pair, or undefined for all. Each is as likely as any other, so the
 * gradient is on average that of the mean over the traces, for one call of the command in place of many.
 */
export function traceOfPair({ config, settings, seed }: StepContext<TraceSettings>, pair: number): number | undefined {
  const traces = config.rewardCommand?.traces;
  return traces && settings.traces === 'random' ? new Random(seed('trace', pair)).below(traces.length) : undefined;
}

export function traceFault({ traces }: TraceSettings, { rewardCommand }: RunConfig): SettingFault | undefined {
  if (traces === 'all' || rewardCommand?.traces) return undefined;
  return { key: 'traces', message: 'there is no trace to draw. Give the reward command its traces, or choose all' };
}
