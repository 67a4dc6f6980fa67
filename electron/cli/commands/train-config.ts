import { homedir } from 'node:os';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { checkRewardCommand } from '../../../shared/reward-command';
import { type CorpusChoice, type RunConfig, type RunConfigInput, runConfigSchema } from '../../../shared/run-config';
import { shellWords } from '../../../shared/shell-words';
import { findNamedCompiler } from '../../compiler/named-compiler';
import { grantConsent, requireConsent } from '../../consent';
import { scanCorpus } from '../../corpus/scan';
import { readSubsetFile } from '../../corpus/subset-file';
import { ifPresent, readJson, validate } from '../../files';
import { loadPolicy } from '../../policy/policy-file';
import { holdLogin } from '../../rollouts/remote/logins';
import { loadCorpora } from '../../runs/corpora';
import { risksOfRedis } from '../../runs/run-cluster';
import { risksOfCommand, risksOfSettings } from '../../runs/run-consent';
import type { CompilerOptions } from '../options';

type SettingFlags = Partial<Pick<
  RunConfig, 'problem' | 'learner' | 'sampler' | 'objective' | 'mode' | 'steps' | 'minutes' | 'seed' | 'initialPolicy'
>>;

export interface TrainOptions extends CompilerOptions, SettingFlags {
  corpus?: string[];
  out?: string;
  subset?: string;
  config?: string;
  rewardCommand?: string;
  resume?: string;
  cache: boolean;
  /** `false` for `--no-redis`. */
  redis?: string | false;
}

/** The config file's settings under the flags'. Its inputs are checked here, so that a typo leaves no failed run behind. */
export async function newRunConfig(options: TrainOptions): Promise<RunConfig> {
  const { problem, learner, sampler, objective, mode, seed, initialPolicy } = options;
  const file = options.config === undefined ? {} : await readConfigFile(options.config);
  const corpora = options.corpus?.map((folder) => chooseCorpus(path.resolve(folder), file.corpora)) ?? file.corpora;
  if (!corpora) throw new UserError('Name a corpus with --corpus. "whittle corpus sample leveldb --out DIR" makes one.');
  const config = validate({
    ...file,
    ...(options.rewardCommand === undefined ? {} : commandSettings(options.rewardCommand, file)),
    ...withoutUndefined({ problem, learner, sampler, objective, mode, seed, initialPolicy: initialPolicy && path.resolve(initialPolicy) }),
    ...await resumeOverrides(options),
    ...(options.cache ? {} : { cache: false }),
    corpora: options.subset === undefined ? corpora : await applySubset(corpora, await readSubsetFile(options.subset)),
  }, runConfigSchema, 'the settings');
  checkRewardCommand(config);
  // Typing a command is consent to run it.
  if (options.rewardCommand !== undefined) await grantConsent(risksOfCommand(config.rewardCommand));
  requireConsent(await risksOfSettings(config));
  await loadCorpora(config.corpora, await findNamedCompiler(config.clang), config.sampler === 'whole');
  if (config.initialPolicy !== undefined) await loadPolicy(config.initialPolicy);
  return config;
}

/** A command scores the whole subset at once, which ES is made for. */
function commandSettings(line: string, { learner = 'es', rewardCommand }: Partial<RunConfig>): Partial<RunConfigInput> {
  return { sampler: 'whole', learner, rewardCommand: { ...rewardCommand, command: shellWords(line), directory: process.cwd() } };
}

/** The flags that a run may be resumed with. */
export async function resumeOverrides({ clang, jobs, steps, minutes, redis }: TrainOptions): Promise<Partial<RunConfig>> {
  const overrides = withoutUndefined({ clang: clang?.includes(path.sep) ? path.resolve(clang) : clang, jobs, steps, minutes });
  if (redis === undefined) return overrides;
  const address = redis === false ? undefined : holdLogin(redis);
  // Naming a server on the command line is consent to use it.
  await grantConsent(risksOfRedis(address));
  return { ...overrides, redis: address };
}

/** Paths in the file are relative to it. */
async function readConfigFile(file: string): Promise<Partial<RunConfig>> {
  const config = await ifPresent(readJson(file, runConfigSchema.partial({ corpora: true })));
  if (!config) throw new UserError(`${file} does not exist. Check the path given to --config.`);
  const resolve = (relative: string): string => path.resolve(path.dirname(file), relative.replace(/^~(?=\/|$)/, homedir));
  return {
    ...config,
    corpora: config.corpora?.map((corpus) => ({ ...corpus, path: resolve(corpus.path) })),
    clang: config.clang?.includes(path.sep) ? resolve(config.clang) : config.clang,
    redis: config.redis && holdLogin(config.redis),
    rewardCommand: config.rewardCommand && { ...config.rewardCommand, directory: resolve(config.rewardCommand.directory ?? '.') },
    initialPolicy: config.initialPolicy && resolve(config.initialPolicy),
  };
}

/** A corpus that the config file also names keeps its subset and flag rules. */
function chooseCorpus(folder: string, configured: CorpusChoice[] = []): CorpusChoice {
  return configured.find((corpus) => corpus.path === folder) ?? { path: folder };
}

/** Gives each corpus the names that it has. A name that none has goes to the first, whose check reports it. */
async function applySubset(corpora: CorpusChoice[], names: string[]): Promise<CorpusChoice[]> {
  if (corpora.length === 1) return [{ ...corpora[0], subset: names }];
  const lacking = await Promise.all(corpora.map(async (corpus) => new Set((await scanCorpus(corpus.path, { subset: names })).unknown)));
  const belongs = (name: string, index: number): boolean => !lacking[index].has(name) || (index === 0 && lacking.every((set) => set.has(name)));
  return corpora.map((corpus, index) => ({ ...corpus, subset: names.filter((name) => belongs(name, index)) }));
}

function withoutUndefined<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}
