import { isDeepStrictEqual } from 'node:util';
import { measureOfCheckpoint } from '../../shared/measure';
import { costOf } from '../../shared/problems/registry';
import type { ProgramReport } from '../../shared/program-sizes';
import { addComparisons } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import type { Policy } from '../policy/policy';
import { loadPolicy, savePolicy } from '../policy/policy-file';
import { perturbedWeights } from '../rollouts/actor';
import type { BestCheckpoint } from './folder/saved-state';
import { meanReward } from './reward-source';
import type { MeasuredModules } from './run-compiles';
import { type RunModule, sampleOf } from './run-modules';
import type { Training } from './trainer';

/** Stands among the failed modules when the reward command fails. */
const COMMAND = 'command';
/** A function's cost is chaotic in its decisions, so the best of a few neighbours of a policy beats the policy itself. */
const SPREADS = [0.1, 0.2, 0.3];
export const ALTERNATIVES = SPREADS.length;

export interface Judgement {
  entry: Required<BestCheckpoint>;
  /** Absent when the run has no validation modules. */
  validation?: MeasuredModules;
  /** Present where the real programs were the judge. */
  linked?: ProgramReport;
  /** What is left of the policy once LLVM has the modules back that it loses in. */
  kept?: Policy;
}

/** Saves a checkpoint that does not compete, since linking a large build at each one would leave no time to learn. */
export async function takeUnlinkedCheckpoint(
  training: Training,
  step: number,
  policy: Policy,
): Promise<Pick<Judgement, 'validation'>> {
  const validation = sampleOf(training.modules, 'validation');
  const measured = validation.length > 0 ? await measureOn(training, policy, validation) : undefined;
  await save(training, step, policy);
  return { validation: measured };
}

/** Saves a policy as a checkpoint, measures it, and gives the best checkpoint so far. */
export async function takeCheckpoint(
  training: Training,
  step: number,
  policy: Policy,
  best?: BestCheckpoint,
): Promise<Omit<Judgement, 'entry'> & { best: BestCheckpoint }> {
  const { entry, kept = policy, ...measured } = await judge(training, step, policy);
  await save(training, step, kept);
  if (!best) return { best: entry, ...measured };
  // Checkpoints compete on the same modules, so the best one is measured again when some have gone or come back.
  const rival =
    best.failed && isDeepStrictEqual(best.leftOut, entry.leftOut)
      ? { ...best, failed: best.failed }
      : (await judge(training, best.step, await loadPolicy(training.run.checkpoint(best.step)))).entry;
  return { best: beats(entry, rival) ? entry : rival, ...measured };
}

/** A policy must not win by failing on the modules that it is bad at, so rewards count only between equal failures. */
export function beats(entry: Pick<Judgement['entry'], 'reward' | 'failed'>, rival: typeof entry): boolean {
  return (
    entry.failed.length < rival.failed.length ||
    (isDeepStrictEqual(entry.failed, rival.failed) && entry.reward > rival.reward)
  );
}

export function hasAlternatives(config: RunConfig): boolean {
  return costOf(config).byFunction && !config.profiled && !config.rewardCommand;
}

function save({ run, config, setup }: Training, step: number, policy: Policy): Promise<void> {
  const alternatives = hasAlternatives(config)
    ? SPREADS.map((spread, at) => perturbedWeights(policy, `${config.seed} alternative`, String(at), spread))
    : undefined;
  return savePolicy(run.checkpoint(step), { ...policy, measure: measureOfCheckpoint(config, setup), alternatives });
}

async function measureOn({ compiles }: Training, policy: Policy, modules: RunModule[]): Promise<MeasuredModules> {
  const active = await compiles.measure(policy, compiles.failures.active(modules));
  return { ...active, leftOut: modules.filter(({ id }) => compiles.failures.isSetAside(id)) };
}

async function judge(training: Training, step: number, policy: Policy): Promise<Judgement> {
  const { config, rewards, modules, setup, programs, profile } = training;
  if (profile) {
    const { policy: kept, executed } = await profile.judge(policy);
    return { entry: { step, reward: executed.total.reward, failed: [], leftOut: [] }, linked: { executed }, kept };
  }
  const validation = sampleOf(modules, 'validation');
  if (programs && setup.chosenOn === 'programs') {
    const { failed, ...linked } = await programs.measure(policy);
    return {
      entry: { step, reward: addComparisons(linked.programs ?? []).reward, failed, leftOut: [] },
      validation: validation.length > 0 ? await measureOn(training, policy, validation) : undefined,
      linked,
    };
  }
  const measured = await measureOn(training, policy, validation.length > 0 ? validation : sampleOf(modules, 'train'));
  const costs = await rewards.commandCosts(policy);
  const idsOf = (some: readonly { id: string }[]): string[] => some.map(({ id }) => id);
  // A command can only cost the whole subset, so it is the judge where there is one.
  const entry = config.rewardCommand
    ? { step, reward: costs ? meanReward(costs) : 0, failed: costs ? [] : [COMMAND], leftOut: idsOf(rewards.unlinked) }
    : {
        step,
        reward: rewards.objective.reward(measured.outcomes),
        failed: idsOf(measured.failed),
        leftOut: idsOf(measured.leftOut),
      };
  return { entry, validation: validation.length > 0 ? measured : undefined };
}
