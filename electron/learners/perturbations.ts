// What the evolution strategies share: moving the weights, and measuring the reward there.
import { mean } from '../../shared/statistics';
import { widened } from '../policy/deferral';
import { type Policy, withWeights } from '../policy/policy';
import type { Outcome, RolloutRequest, StepContext } from './learner';
import { positive, repeats } from './settings';

export const perturbationSettings = {
  directions: repeats
    .default(8)
    .meta({ title: 'Directions', description: 'Random perturbations of the weights a step.' }),
  sigma: positive
    .default(0.3)
    .meta({ title: 'Sigma', description: 'The size of a perturbation, relative to |w| + 0.01 of the warm start.' }),
};

/** A direction in weight space, with the reward along it and that of its mirror image or of the unperturbed policy. */
export interface Trial {
  direction: Float32Array;
  ahead: number | undefined;
  behind: number | undefined;
}

export interface CompleteTrial extends Trial {
  ahead: number;
  behind: number;
}

export interface Evaluation {
  /** Absent when a compile or the reward command failed. */
  reward?: number;
  /** The reward by each trace of the reward command that was run. */
  traceRewards?: number[];
  outcomes: Outcome[];
}

const MIN_SUCCESS_SHARE = 0.4;

/** |w| + 0.01 of the warm start: the unit that each weight is perturbed and moved in. */
export function scaleOf({ network: { weights } }: Policy): Float32Array {
  return weights.map((weight) => Math.abs(weight) + 0.01);
}

export function moved(policy: Policy, scale: Float32Array, direction: Float32Array, distance: number): Policy {
  return withWeights(
    policy,
    policy.network.weights.map((weight, i) => weight + distance * scale[i] * direction[i]),
  );
}

/** The trials of which both halves have a reward. Undefined when too few have. */
export function completeTrials(trials: readonly Trial[]): CompleteTrial[] | undefined {
  const complete = trials.filter((trial): trial is CompleteTrial => ![trial.ahead, trial.behind].includes(undefined));
  return complete.length < MIN_SUCCESS_SHARE * trials.length ? undefined : complete;
}

/** The unperturbed policy. Its observations are kept where its ranges will be widened by them. */
export function evaluateCentre(policy: Policy, context: StepContext): Promise<Evaluation> {
  return evaluate(policy, context, undefined, { sizesOnly: !policy.deferral });
}

export function widenedBy(policy: Policy, { outcomes }: Evaluation): Policy {
  return widened(
    policy,
    outcomes.map(({ rollout }) => rollout.trajectory.observations),
  );
}

/**
 * The mean reward of the step's episodes; with the whole-corpus sampler there is one. Every evaluation of a step
 * compiles the same modules, so that differences come from the weights alone.
 */
export async function evaluate(
  policy: Policy,
  { modules, objective, runEpisode }: StepContext,
  onlyTrace?: number,
  request: RolloutRequest = { sizesOnly: true },
): Promise<Evaluation> {
  const episodes = await Promise.all(
    objective.groups(modules).map((group) => runEpisode(group, () => ({ kind: 'greedy', policy }), request, onlyTrace)),
  );
  return {
    reward: episodes.every(({ rewards }) => rewards)
      ? mean(episodes.flatMap(({ rewards }) => [...(rewards?.values() ?? [])]))
      : undefined,
    traceRewards: episodes[0].costs?.map(({ reward }) => reward),
    outcomes: episodes.flatMap(({ outcomes }) => outcomes),
  };
}
