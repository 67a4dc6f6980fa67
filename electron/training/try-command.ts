import type { CallContext } from '../../shared/call';
import { UserError } from '../../shared/errors';
import type { RunConfig } from '../../shared/run-config';
import { loadCorpora, type LoadedModule } from '../corpus/corpora';
import { CommandReward } from '../evaluation/command-reward';
import { withWorkers } from '../rollouts/workers';
import { requireRunConsent } from './run-consent';

/** Runs a config's reward command once, on its subset as plain clang compiles it. Gives the costs. */
export async function tryRewardCommand(config: RunConfig, { signal, report }: CallContext): Promise<number[]> {
  const { rewardCommand, problem, clang, jobs, timeoutSeconds, memoryLimitMb } = config;
  if (!rewardCommand) throw new UserError('Enter a command first.');
  await requireRunConsent(config);
  return withWorkers({ problem, clang, jobs, timeoutSeconds, memoryLimitMb }, signal, async (workers) => {
    const { modules } = await loadCorpora(config.corpora, workers.settings.compiler);
    let done = 0;
    const compilePlain = async (module: LoadedModule, keepObjectAt: string): Promise<boolean> => {
      const result = await workers.rollout(module, { kind: 'plain' }, { keepObjectAt, sizesOnly: true });
      if (!result.ok)
        throw new UserError(`${module.name}: ${result.reason}. Take it out of the subset.\n${result.stderr}`);
      report({
        activity: ++done < modules.length ? 'Compiling' : 'Running the command',
        done,
        total: modules.length + 1,
      });
      return true;
    };
    return new CommandReward(rewardCommand, modules, { config, workers, compilePlain }).baselineCosts();
  });
}
