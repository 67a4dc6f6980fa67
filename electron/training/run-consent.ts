import { ConsentNeeded, type Risk } from '../../shared/consent';
import type { RewardCommand } from '../../shared/reward-command';
import type { RunConfig } from '../../shared/run-config';
import { findNamedCompiler, risksOfCompiler } from '../compiler/named-compiler';
import { requireConsent } from '../consent';
import { loadCorpora } from '../corpus/corpora';
import { profilePath, readProfile } from '../corpus/profile/profile-folder';
import { directoryOf } from '../evaluation/cost-command';
import { risksOfWorkload } from '../evaluation/profile/runnable';
import { loadBuild } from '../evaluation/recorded-build';
import { ifPresent } from '../files';
import { risksOfRedis } from './run-cluster';

/** What a run's settings themselves would run. */
export async function risksOfSettings(config: RunConfig): Promise<Risk[]> {
  return [
    ...(await risksOfCompiler(config.clang)),
    ...risksOfRedis(config.redis),
    ...risksOfCommand(config.rewardCommand),
    // A corpus that has gone is left for the run to report.
    ...risksOfWorkload(config.profiled ? (await ifPresent(readProfile(config.corpora[0].path)))?.workload : undefined),
  ];
}

export function risksOfCommand(settings: RewardCommand | undefined): Risk[] {
  if (!settings) return [];
  return [
    {
      origin: `The reward command, run in ${directoryOf(settings)}`,
      effect: 'runs a program',
      words: settings.command,
    },
  ];
}

/** Asks for all that these runs would run, before they are made or started. Any other fault is left for the run to report. */
export async function requireRunConsent(...configs: RunConfig[]): Promise<void> {
  const risks = (await Promise.all(configs.map(risksOfSettings))).flat();
  requireConsent([...new Map(risks.map((risk) => [JSON.stringify(risk), risk])).values()]);
  // The runs of a sweep share their corpora, which are read once.
  const config = configs.find(({ sampler }) => sampler === 'whole') ?? configs[0];
  try {
    const compiler = await findNamedCompiler(config.clang);
    await loadCorpora(config.corpora, compiler, config.sampler === 'whole');
    await loadBuild(config.profiled ? [{ path: profilePath(config.corpora[0].path) }] : config.corpora, compiler);
    for (const path of config.testCorpora ?? []) {
      await loadCorpora([{ path }], compiler);
      await loadBuild([{ path }], compiler);
    }
  } catch (error) {
    if (error instanceof ConsentNeeded) throw error;
  }
}
