import path from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../../shared/errors';
import type { CorpusChoice } from '../../../shared/run-config';
import { scanCorpus } from '../../corpus/scan';
import { readSubsetFile } from '../../corpus/subset-file';
import { collect } from '../options';

export interface ModuleFlags {
  corpus: string[];
  subset?: string[];
}

export function withModuleOptions(command: Command): Command {
  return command
    .requiredOption('--corpus <dir>', 'a corpus to compile; repeat it for several', collect)
    .option('--subset <file>', 'a list of the module names to use; repeat it to join lists', collect);
}

export function chooseModules({ corpus, subset }: ModuleFlags): Promise<CorpusChoice[]> {
  return withSubset(chooseCorpora(corpus), subset);
}

/** The corpora that `--corpus` names. Each takes the subset and flag rules of the configured one that it stands for. */
export function chooseCorpora(folders: string[], configured: CorpusChoice[] = []): CorpusChoice[] {
  const paths = [...new Set(folders.map((folder) => path.resolve(folder)))];
  const free = new Set(configured);
  const taken: (CorpusChoice | undefined)[] = paths.map(() => undefined);
  const pair = (fits: (corpus: CorpusChoice, folder: string) => boolean): void =>
    paths.forEach((folder, index) => {
      const corpus = taken[index] ?? [...free].find((candidate) => fits(candidate, folder));
      if (corpus) free.delete((taken[index] = corpus));
    });
  pair((corpus, folder) => corpus.path === folder);
  pair((corpus, folder) => path.basename(corpus.path) === path.basename(folder));
  if (taken.filter((corpus) => !corpus).length === free.size) pair(() => true);
  const dropped = [...free].find(({ subset, flagRules }) => subset ?? flagRules);
  if (dropped && taken.includes(undefined)) {
    throw new UserError(
      `The config has a subset or flag rules for ${dropped.path}, and it is unclear whether ` +
        `${paths[taken.indexOf(undefined)]} takes its place. Name as many corpora as the config has, in its order, or edit the config.`,
    );
  }
  return paths.map((folder, index) => ({ ...taken[index], path: folder }));
}

/** Gives each corpus the names in the lists that it has. A name that none has goes to the first, whose check reports it. */
export async function withSubset(corpora: CorpusChoice[], lists: string[] | undefined): Promise<CorpusChoice[]> {
  if (!lists) return corpora;
  const names = [...new Set((await Promise.all(lists.map(readSubsetFile))).flat())];
  if (corpora.length === 1) return [{ ...corpora[0], subset: names }];
  const lacking = await Promise.all(
    corpora.map(async (corpus) => new Set((await scanCorpus(corpus.path, { subset: names })).unknown)),
  );
  const belongs = (name: string, index: number): boolean =>
    !lacking[index].has(name) || (index === 0 && lacking.every((set) => set.has(name)));
  return corpora.map((corpus, index) => ({ ...corpus, subset: names.filter((name) => belongs(name, index)) }));
}
