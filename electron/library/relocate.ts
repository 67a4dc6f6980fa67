import path from 'node:path';
import { countOf } from '../../shared/corpus';
import { UserError } from '../../shared/errors';
import { keyOf } from '../../shared/inspection';
import type { RunConfig } from '../../shared/run-config';
import type { Compiler } from '../compiler/toolchain';
import { findNamedCompiler } from '../compiler/named-compiler';
import { loadCorpora } from '../corpus/corpora';
import { corpusRoot } from '../corpus/description';
import { searcherOf } from '../problems/learner-registry';
import { corpusFolders, missingCorpora } from '../training/folder/missing-corpora';
import type { RunFolder } from '../training/folder/run-folder';
import { RunInputs } from '../training/folder/run-inputs';
import { RunLock } from '../training/folder/run-lock';
import { membersOf } from '../training/run-modules';
import { loadSearchState } from '../training/search/search-files';
import { identityOf, loadSearchInputs } from '../training/search/search-setup';

/** Points a run at the new place of one of its corpora, if the same modules lie there. Gives the old place. */
export async function relocateCorpus(run: RunFolder, place: string, from?: string): Promise<string> {
  const [config, folder] = [await run.config(), corpusRoot(place)];
  const old = from === undefined ? guessOldPlace(config, folder) : path.resolve(from);
  const index = corpusFolders(config).indexOf(old ?? '');
  if (old === undefined || index < 0) {
    throw new UserError(
      `Say with --from which corpus of ${run.root} has moved: ${corpusFolders(config).join(' or ')}.`,
    );
  }
  const moved: RunConfig = {
    ...config,
    corpora: config.corpora.map((corpus) => (corpus.path === old ? { ...corpus, path: folder } : corpus)),
    testCorpora: config.testCorpora?.map((other) => (other === old ? folder : other)),
  };
  const difference = await differenceIn(run, moved, index, await findNamedCompiler(config.clang));
  if (difference) throw new UserError(`${folder} is not the corpus that was at ${old}: ${difference}. Name that one.`);
  const lock = await RunLock.take(run.root);
  await run.storeConfig(moved).finally(() => lock.release());
  return old;
}

function guessOldPlace(config: RunConfig, folder: string): string | undefined {
  const [all, missing] = [corpusFolders(config), missingCorpora(config)];
  if (all.includes(folder)) return folder;
  const candidates = missing.length > 0 ? missing : all;
  const namesakes = candidates.filter((old) => path.basename(old) === path.basename(folder));
  return [candidates, namesakes].find(({ length }) => length === 1)?.[0];
}

/** The run's other corpora are not read, since they may have moved too. */
async function differenceIn(
  run: RunFolder,
  config: RunConfig,
  corpus: number,
  compiler: Compiler,
): Promise<string | undefined> {
  if (searcherOf(config)) {
    const { programs } = await loadSearchInputs({ ...config, initialPolicy: undefined }, compiler);
    const state = await loadSearchState(run);
    return state && state.inputs !== identityOf(programs) ? 'its programs differ' : undefined;
  }
  const choice = config.corpora.at(corpus) ?? { path: corpusFolders(config)[corpus] };
  const { modules, skipped } = await loadCorpora([choice], compiler, config.sampler === 'whole');
  if (corpus >= config.corpora.length) {
    // All that a run records of a test project's modules is their count.
    const totals = (await run.result())?.testProjects?.[corpus - config.corpora.length].totals;
    const count = totals && totals.modules + totals.failed + totals.leftOut + totals.unsampled;
    return count && count !== modules.length + skipped.length ? `that had ${countOf(count, 'module')}` : undefined;
  }
  const setup = await run.setup();
  if (!setup) return undefined;
  const members = membersOf(
    setup,
    modules.map((module) => ({ ...module, corpus, id: keyOf({ corpus, name: module.name }) })),
  );
  const found = new Set(members.map(({ name }) => name));
  const lost = setup.modules.find((module) => module.corpus === corpus && !found.has(module.name));
  if (lost) return `it lacks ${lost.name}`;
  const inputs = await RunInputs.open(run, setup);
  const earlier = setup.modules.filter((module) => module.corpus < corpus).length;
  for (const module of members) {
    const change = inputs.changeIn({ ...module, rank: earlier + module.rank }, true);
    if (change) return `the ${change} of ${module.name} differs`;
  }
  return undefined;
}
