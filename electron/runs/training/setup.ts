import { UserError } from '../../../shared/errors';
import { Random } from '../../../shared/random';
import type { RunConfig } from '../../../shared/run-config';
import type { RunSetup, Split } from '../../../shared/run-records';
import type { Compiler } from '../../compiler/toolchain';
import { dealSplits } from '../../corpus/split';
import { writeJson } from '../../files';
import { loadCorpora, type LoadedModule, moduleId } from '../corpora';
import type { RunFolder } from '../run-folder';
import { digestModules } from './module-digests';

export interface SplitModule extends LoadedModule {
  split: Split;
}

/** With the whole-corpus sampler, a small subset of a huge corpus must not be validated on all the rest. */
const MAX_OUTSIDE_MODULES = 200;

/** The run's modules with their splits: decided and stored on the first start, and checked on every later one. */
export async function setUpRun(
  run: RunFolder, config: RunConfig, compiler: Compiler, signal: AbortSignal,
): Promise<{ setup: RunSetup; modules: SplitModule[] }> {
  const { modules, skipped } = await loadCorpora(config.corpora, compiler, config.sampler === 'whole');
  let setup = await run.setup();
  const isNew = !setup;
  if (!setup) {
    const splits = config.corpora.flatMap((_, corpus) => splitCorpus(modules.filter((module) => module.corpus === corpus), config));
    const chosenOn = !config.rewardCommand && splits.some(({ split }) => split === 'validation') ? 'validation' : 'train';
    setup = { version: 1, compiler, chosenOn, modules: splits, skipped };
  }
  if (setup.compiler.identity !== compiler.identity) {
    throw new UserError(`The run began with clang ${setup.compiler.version} at ${setup.compiler.path}, `
      + `but ${compiler.path} is another compiler. `
      + 'Name the first with --clang, or start a new run from a checkpoint with --initial-policy.');
  }
  const splitOf = new Map(setup.modules.map((module) => [moduleId(module), module.split]));
  const members = modules.flatMap((module) => {
    const split = splitOf.get(module.id);
    splitOf.delete(module.id);
    return split ? [{ ...module, split }] : [];
  });
  if (splitOf.size > 0) {
    throw new UserError(`The corpus has lost ${splitOf.size} of the run's modules, such as ${[...splitOf.keys()][0].replace(/^\d+\//, '')}. `
      + 'Restore them, or start a new run from a checkpoint with --initial-policy.');
  }
  const digests = await digestModules(members, signal);
  if (isNew) {
    setup.modules = setup.modules.map((module) => ({ ...module, digest: digests.get(moduleId(module)) }));
    await writeJson(run.file('setup.json'), setup);
  }
  const changed = setup.modules.filter((module) => module.digest && module.digest !== digests.get(moduleId(module)));
  if (changed.length > 0) {
    throw new UserError(`The bitcode, command or order of ${changed.length} of the run's modules has changed, `
      + `such as ${changed[0].name}. Restore the corpus, or start a new run from a checkpoint with --initial-policy.`);
  }
  return { setup, modules: members };
}

function splitCorpus(modules: LoadedModule[], config: RunConfig): RunSetup['modules'] {
  const { validationShare: validation, testShare: test } = config;
  const random = new Random(config.splitSeed, 'split');
  const deal = (members: LoadedModule[], weights: Record<Split, number>): RunSetup['modules'] => {
    const splits = dealSplits(members.length, weights, random);
    return members
      .toSorted((a, b) => b.bitcodeBytes - a.bitcodeBytes)
      .map(({ corpus, name }, index) => ({ corpus, name, split: splits[index] }));
  };
  const subset = modules.filter(({ inSubset }) => inSubset);
  if (config.sampler !== 'whole') return deal(subset, { train: 1 - validation - test, validation, test });

  // The subset is the training set, whole, so the held-out modules come from outside it.
  const outside = validation + test > 0 ? random.shuffled(modules.filter(({ inSubset }) => !inSubset)).slice(0, MAX_OUTSIDE_MODULES) : [];
  return [...deal(subset, { train: 1, validation: 0, test: 0 }), ...deal(outside, { train: 0, validation, test })];
}
