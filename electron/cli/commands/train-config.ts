import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { checkRewardCommand } from '../../../shared/reward-command';
import type { RunConfig, RunConfigInput } from '../../../shared/run-config';
import { shellWords } from '../../../shared/shell-words';
import { findNamedCompiler } from '../../compiler/named-compiler';
import { grantConsent, requireConsent } from '../../consent';
import { loadCorpora } from '../../corpus/corpora';
import { requireFitTargets } from '../../corpus/unfit-targets';
import { ifPresent, readJson } from '../../files';
import { searcherOf } from '../../problems/learner-registry';
import { holdLogin } from '../../rollouts/cluster/logins';
import { checkFeatures } from '../../training/check-features';
import { withDefaultStart, withProfileDefaults } from '../../training/corpus-defaults';
import { withResolvedPaths } from '../../training/folder/config-paths';
import { checkedConfig, configFileSchema } from '../../training/folder/config-schema';
import { loadInitialPolicy } from '../../training/initial-policy';
import { risksOfRedis } from '../../training/run-cluster';
import { risksOfCommand, risksOfSettings } from '../../training/run-consent';
import { loadSearchInputs } from '../../training/search/search-setup';
import { modulesToTrainOn } from '../../training/splits';
import { checkTestProjects } from '../../training/test-projects';
import type { CompilerOptions } from '../options';
import { chooseCorpora, withSubset } from './corpus-choices';

/** The flags that are named as their settings are, and that a resumed run cannot change. */
export const SETTING_FLAGS = [
  'problem',
  'learner',
  'sampler',
  'objective',
  'mode',
  'seed',
  'sampleMegabytes',
  'features',
] as const;
type Setting = (typeof SETTING_FLAGS)[number] | 'steps' | 'minutes' | 'initialPolicy' | 'vocabulary';

export interface TrainOptions extends CompilerOptions, Partial<Pick<RunConfig, Setting>> {
  corpus?: string[];
  testCorpus?: string[];
  trainOn?: string[];
  out?: string;
  subset?: string[];
  program?: string[];
  config?: string;
  rewardCommand?: string;
  resume?: string;
  cache: boolean;
  /** `false` for `--no-redis`. */
  redis?: string | false;
}

export async function newRunConfig(options: TrainOptions): Promise<RunConfig> {
  const settings = await settingsOf(options);
  // A run's own config.json must give the same run again.
  const config = checkedConfig(options.config === undefined ? await withDefaultStart(settings) : settings);
  await checkNewRun(config, options);
  return config;
}

/** The config file's settings under the flags'. */
export async function settingsOf(options: TrainOptions): Promise<Partial<RunConfigInput>> {
  const file = options.config === undefined ? {} : await readConfigFile(options.config);
  const corpora = options.corpus ? chooseCorpora(options.corpus, file.corpora) : file.corpora;
  if (!corpora)
    throw new UserError('Name a corpus with --corpus. "whittle corpus sample leveldb --out DIR" makes one.');
  return withProfileDefaults({
    ...file,
    ...(options.rewardCommand === undefined ? {} : commandSettings(options.rewardCommand, file)),
    ...withoutUndefined(Object.fromEntries(SETTING_FLAGS.map((flag) => [flag, options[flag]]))),
    ...(options.testCorpus && { testCorpora: options.testCorpus.map((folder) => path.resolve(folder)) }),
    ...(options.trainOn && { trainOn: [...new Set([...(file.trainOn ?? []), ...options.trainOn])] }),
    ...(options.program && { programs: options.program }),
    ...(options.initialPolicy && withResolvedPaths({ initialPolicy: options.initialPolicy }, '.')),
    ...(options.vocabulary && { vocabulary: path.resolve(options.vocabulary) }),
    ...(await resumeOverrides(options)),
    corpora: await withSubset(corpora, options.subset),
  });
}

/** Checks a run's inputs before it is made, so that a typo leaves no failed run behind. */
export async function checkNewRun(config: RunConfig, options: TrainOptions): Promise<void> {
  checkRewardCommand(config);
  // Typing a command is consent to run it.
  if (options.rewardCommand !== undefined) await grantConsent(risksOfCommand(config.rewardCommand));
  requireConsent(await risksOfSettings(config));
  const compiler = await findNamedCompiler(config.clang);
  if (searcherOf(config)) await loadSearchInputs(config, compiler);
  else {
    const { modules } = await loadCorpora(config.corpora, compiler, config.sampler === 'whole');
    modulesToTrainOn(modules, config);
    requireFitTargets(config.problem, modules);
    if (config.initialPolicy !== undefined) await loadInitialPolicy(config.initialPolicy, config);
    await checkFeatures(config);
    await checkTestProjects(config);
  }
}

/** A command scores the whole subset at once, which ES is made for. */
function commandSettings(line: string, { learner = 'es', rewardCommand }: Partial<RunConfig>): Partial<RunConfigInput> {
  return {
    sampler: 'whole',
    learner,
    rewardCommand: { ...rewardCommand, command: shellWords(line), directory: process.cwd() },
  };
}

/** The flags that a run may be resumed with. */
export async function resumeOverrides(options: TrainOptions): Promise<Partial<RunConfig>> {
  const { clang, jobs, steps, minutes, cache, redis } = options;
  const overrides = withoutUndefined({
    clang: clang?.includes(path.sep) ? path.resolve(clang) : clang,
    jobs,
    steps,
    minutes,
    cache: cache ? undefined : false,
  });
  if (redis === undefined) return overrides;
  const address = redis === false ? undefined : holdLogin(redis);
  // Naming a server on the command line is consent to use it.
  await grantConsent(risksOfRedis(address));
  return { ...overrides, redis: address };
}

/** Paths in the file are relative to it. */
async function readConfigFile(file: string): Promise<Partial<RunConfig>> {
  // The defaults of these two follow from the corpus.
  const { problem, sampler } = configFileSchema.shape;
  const schema = configFileSchema
    .partial({ corpora: true })
    .extend({ problem: problem.unwrap().optional(), sampler: sampler.unwrap().optional() });
  const config = await ifPresent(readJson(file, schema));
  if (!config) throw new UserError(`${file} does not exist. Check the path given to --config.`);
  const { redis, rewardCommand } = config;
  const command = rewardCommand && { ...rewardCommand, directory: rewardCommand.directory ?? '.' };
  return withResolvedPaths({ ...config, redis: redis && holdLogin(redis), rewardCommand: command }, path.dirname(file));
}

function withoutUndefined<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}
