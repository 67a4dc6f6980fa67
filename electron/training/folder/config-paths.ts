import path from 'node:path';
import type { RunConfig } from '../../../shared/run-config';
import { expandHome } from '../../paths';

/** The paths in a config file are relative to its folder, whether it is given to `--config` or lies in a run. */
export function withResolvedPaths<Config extends Partial<RunConfig>>(config: Config, folder: string): Config {
  const resolve = (relative: string): string => path.resolve(folder, expandHome(relative));
  const { corpora, testCorpora, clang, initialPolicy, vocabulary, rewardCommand } = config;
  return {
    ...config,
    ...(corpora && { corpora: corpora.map((corpus) => ({ ...corpus, path: resolve(corpus.path) })) }),
    ...(testCorpora && { testCorpora: testCorpora.map(resolve) }),
    ...(clang?.includes(path.sep) && { clang: resolve(clang) }),
    ...(initialPolicy && { initialPolicy: resolve(initialPolicy) }),
    ...(vocabulary && { vocabulary: resolve(vocabulary) }),
    ...(rewardCommand?.directory && {
      rewardCommand: { ...rewardCommand, directory: resolve(rewardCommand.directory) },
    }),
  };
}
