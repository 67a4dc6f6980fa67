import { UserError } from '../../../shared/errors';
import { measureOfPolicy } from '../../../shared/measure';
import type { PolicyEvaluation } from '../../../shared/policy-listing';
import { costOf } from '../../../shared/problems/registry';
import { addComparisons, type Comparison } from '../../../shared/reward';
import type { Decider } from '../../policy/decider';
import type { Plan } from '../../policy/plan/plan';
import { isPlan } from '../../policy/policy-or-plan';
import { describeChange } from './reports';

export interface NamedFigure extends Comparison {
  name: string;
}

/** The figure that says what the policy is for. */
export function decidingFigure(
  { programs, executed, total, chosen, linked, unit }: PolicyEvaluation,
  policy: Decider | Plan,
): NamedFigure {
  if (isPlan(policy)) return { name: 'the programs', ...linked };
  if (costOf(policy).byFunction) return { name: `the ${unit}`, ...(executed?.total ?? chosen ?? total) };
  if (programs) return { name: 'the programs', ...addComparisons(programs) };
  return measureOfPolicy(policy) === 'object'
    ? { name: 'the objects', ...total }
    : { name: 'the linked estimate', ...linked };
}

export function requireSaving(policy: string, figure: NamedFigure, percent: number): void {
  // Not by the reward, whose guard against a zero baseline would miss an exact limit.
  if (100 * (figure.baseline - figure.policy) >= percent * figure.baseline) return;
  throw new UserError(
    `${policy} saves less than ${percent}% of ${figure.name}: ${describeChange(figure)}. ` +
      'Train or search again on the code as it is now, or lower --min-saving.',
  );
}
