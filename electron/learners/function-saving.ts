import type { Measurement } from '../rollouts/job';

/** Added to both sides of a function's ratio, so that one copy more in a function that has none is no disaster. */
export const FUNCTION_COST_FLOOR = 4;

/** The log of the ratio of one function's costs: positive when it fell. */
export function functionSaving(before: Measurement, after: Measurement, name: string): number {
  const costIn = ({ functionCosts }: Measurement): number => FUNCTION_COST_FLOOR + (functionCosts?.get(name) ?? 0);
  return Math.log(costIn(before) / costIn(after));
}
