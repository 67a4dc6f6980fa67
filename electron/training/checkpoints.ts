import { isDeepStrictEqual } from 'node:util';
import { measureOfRun } from '../../shared/measure';
import type { Policy } from '../policy/policy';
import { loadPolicy, savePolicy } from '../policy/policy-file';
import type { BestCheckpoint } from './folder/saved-state';
import { meanReward } from './reward-source';
import type { MeasuredModules } from './run-compiles';
import { sampleOf } from './run-modules';
import type { Training } from './trainer';

/** Stands among the failed modules when the reward command fails. */
const COMMAND = 'command';

export interface Judgement {
  entry: Required<BestCheckpoint>;
  /** Absent when the run has no validation modules. */
  validation?: MeasuredModules;
}

/** Saves a policy as a checkpoint, measures it, and gives the best checkpoint so far. */
export async function takeCheckpoint(
  training: Training,
  step: number,
  policy: Policy,
  best?: BestCheckpoint,
): Promise<Pick<Judgement, 'validation'> & { best: BestCheckpoint }> {
  const { entry, validation } = await judge(training, step, policy);
  await savePolicy(training.run.checkpoint(step), { ...policy, measure: measureOfRun(training.config) });
  if (!best) return { best: entry, validation };
  // Checkpoints compete on the same modules, so the best one is measured again when some have gone or come back.
  const rival =
    best.failed && isDeepStrictEqual(best.leftOut, entry.leftOut)
      ? { ...best, failed: best.failed }
      : (await judge(training, best.step, await loadPolicy(training.run.checkpoint(best.step)))).entry;
  return { best: beats(entry, rival) ? entry : rival, validation };
}

/** A policy must not win by failing on the modules that it is bad at, so rewards count only between equal failures. */
export function beats(entry: Pick<Judgement['entry'], 'reward' | 'failed'>, rival: typeof entry): boolean {
  return (
    entry.failed.length < rival.failed.length ||
    (isDeepStrictEqual(entry.failed, rival.failed) && entry.reward > rival.reward)
  );
}

async function judge(
  { config, compiles, rewards, modules }: Training,
  step: number,
  policy: Policy,
): Promise<Judgement> {
  const validation = sampleOf(modules, 'validation');
  const judges = validation.length > 0 ? validation : sampleOf(modules, 'train');
  const active = await compiles.measure(policy, compiles.failures.active(judges));
  const measured = { ...active, leftOut: judges.filter(({ id }) => compiles.failures.isSetAside(id)) };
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
