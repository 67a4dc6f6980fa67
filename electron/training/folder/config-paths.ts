import path from 'node:path';
import { NO_POLICY, type RunConfig } from '../../../shared/run-config';
import { isWithin } from '../../corpus/record/build-folder';
import { expandHome } from '../../paths';
import { resolvePolicy } from '../../policy/policy-name';

/** The paths in a config file are relative to its folder, whether it is given to `--config` or lies in a run. */
export function withResolvedPaths<Config extends Partial<RunConfig>>(config: Config, folder: string): Config {
  const resolve = (relative: string): string => path.resolve(folder, expandHome(relative));
  const { corpora, testCorpora, clang, initialPolicy, vocabulary, rewardCommand } = config;
  return {
    ...config,
    ...(corpora && { corpora: corpora.map((corpus) => ({ ...corpus, path: resolve(corpus.path) })) }),
    ...(testCorpora && { testCorpora: testCorpora.map(resolve) }),
    ...(clang?.includes(path.sep) && { clang: resolve(clang) }),
    ...(initialPolicy &&
      initialPolicy !== NO_POLICY && { initialPolicy: resolvePolicy(expandHome(initialPolicy), folder) }),
    ...(vocabulary && { vocabulary: resolve(vocabulary) }),
    ...(rewardCommand?.directory && {
      rewardCommand: { ...rewardCommand, directory: resolve(rewardCommand.directory) },
    }),
  };
}

/** What lies inside a run is named from there, so that the run can move. */
export function withOwnPathsRelative(config: RunConfig, root: string): RunConfig {
  const shorten = (place: string): string => (isWithin(root, place) ? path.relative(root, place) || '.' : place);
  return {
    ...config,
    corpora: config.corpora.map((corpus) => ({ ...corpus, path: shorten(corpus.path) })),
    testCorpora: config.testCorpora?.map(shorten),
    initialPolicy: config.initialPolicy && shorten(config.initialPolicy),
    vocabulary: config.vocabulary && shorten(config.vocabulary),
  };
}
