import { UserError } from '../../shared/errors';
import { FEWEST_MEASURED, workAllowed, workOf } from '../../shared/measured-sample';
import { Random } from '../../shared/random';
import type { RunConfig } from '../../shared/run-config';
import { type RunSetup, type Split, SPLITS } from '../../shared/run-records';
import { matchNames } from '../../shared/subset-list';
import type { LoadedModule } from '../corpus/corpora';
import { sourceOf } from '../corpus/source-identity';
import { dealSplits } from '../corpus/split';
import type { Ancestry } from './folder/ancestry';

/** With the whole-corpus sampler, a small subset of a huge corpus must not be validated on all the rest. */
const MAX_OUTSIDE_MODULES = 200;

/** The modules that were compiled from one source. They share a split, or a held-out one would have been trained on. */
interface Source {
  key: string;
  modules: LoadedModule[];
  split?: Split;
}

/** Gives each module of a new run its split. One that has none takes no part in the run. */
export function assignSplits(
  modules: readonly LoadedModule[],
  config: RunConfig,
  ancestry?: Ancestry,
): RunSetup['modules'] {
  const sources = new Map<string, Source>();
  const sourceByModule = new Map(
    modules.map((module) => {
      const key = sourceOf(module);
      const source = sources.get(key) ?? { key, modules: [] };
      sources.set(key, source);
      source.modules.push(module);
      return [module, source];
    }),
  );
  const moved = new Set(modulesToTrainOn(modules, config));
  const byAncestry = furthestSplits(ancestry);
  const limitOf = (source: Source): Split =>
    source.modules.some((module) => moved.has(module)) ? 'train' : byAncestry(source);
  for (const corpus of config.corpora.keys()) {
    splitCorpus(
      [...sources.values()].filter((source) => source.modules[0].corpus === corpus),
      config,
      limitOf,
    );
  }
  const members = modules.flatMap((module) => {
    const { key, split } = sourceByModule.get(module) as Source;
    if (moved.has(module)) return { ...module, split: 'train' as const, source: key, isMoved: true };
    return split && (module.inSubset || split !== 'train') ? { ...module, split, source: key, isMoved: false } : [];
  });
  const sampled = new Set(
    SPLITS.flatMap((split) =>
      sampleToMeasure(
        members.filter((module) => module.split === split),
        split,
        config,
      ),
    ),
  );
  return members
    .sort((a, b) => a.corpus - b.corpus || b.bitcodeBytes - a.bitcodeBytes)
    .map((module) => ({
      corpus: module.corpus,
      name: module.name,
      split: module.split,
      source: module.source,
      unsampled: !(sampled.has(module) || module.isMoved) || undefined,
    }));
}

/** A name counts in every corpus that has it. */
export function modulesToTrainOn(modules: readonly LoadedModule[], { trainOn = [] }: RunConfig): LoadedModule[] {
  const { found, unknown } = matchNames(trainOn, [...new Set(modules.map(({ name }) => name))]);
  if (unknown.length > 0)
    throw new UserError(
      `The run has no module "${unknown[0]}" to train on. Use a name that "whittle corpus scan" lists.`,
    );
  const names = new Set(found);
  return modules.filter(({ name }) => names.has(name));
}

export function sampleToMeasure<Module extends LoadedModule>(
  modules: Module[],
  split: Split,
  config: RunConfig,
): Module[] {
  let left = workAllowed(split, config);
  return new Random(config.splitSeed, 'sample', split)
    .shuffled(modules)
    .filter((module, index) => (left -= workOf(module)) >= 0 || index < FEWEST_MEASURED);
}

function splitCorpus(sources: Source[], config: RunConfig, limitOf: (source: Source) => Split): void {
  const { validationShare: validation, testShare: test } = config;
  const random = new Random(config.splitSeed, 'split');
  const deal = (members: Source[], weights: Record<Split, number>): void => {
    const splits = dealSplits(members.length, weights, random);
    const bySize = members.toSorted((a, b) => b.modules[0].bitcodeBytes - a.modules[0].bitcodeBytes);
    bySize.forEach((source, index) => (source.split = splits[index]));
    keepAncestorsOut(new Random(config.splitSeed, 'ancestors').shuffled(bySize), limitOf);
  };
  const isChosen = ({ modules }: Source): boolean => modules.some(({ inSubset }) => inSubset);
  if (config.sampler !== 'whole')
    return deal(sources.filter(isChosen), { train: 1 - validation - test, validation, test });

  // The subset is the training set, whole, so the held-out modules come from outside it.
  const outside =
    validation + test > 0
      ? random.shuffled(sources.filter((source) => !isChosen(source))).slice(0, MAX_OUTSIDE_MODULES)
      : [];
  deal(sources.filter(isChosen), { train: 1, validation: 0, test: 0 });
  deal(outside, { train: 0, validation, test });
}

/** Takes what an ancestor has seen out of the held-out splits, and fills their places with sources that may be there. */
function keepAncestorsOut(sources: Source[], limitOf: (source: Source) => Split): void {
  const rank = (split?: Split): number => SPLITS.indexOf(split ?? 'train');
  const countIn = (split: Split): number => sources.filter((source) => source.split === split).length;
  const dealt = { test: countIn('test'), validation: countIn('validation') };
  for (const source of sources) if (rank(source.split) > rank(limitOf(source))) source.split = limitOf(source);
  for (const split of ['test', 'validation'] as const) {
    const candidates = sources.filter(
      (source) => rank(source.split) < rank(split) && rank(limitOf(source)) >= rank(split),
    );
    for (const source of candidates.slice(0, Math.max(0, dealt[split] - countIn(split)))) source.split = split;
  }
}

/** How far from training a source may be put: one that chose an ancestor's checkpoint may validate, but not test. */
function furthestSplits(ancestry?: Ancestry): (source: Source) => Split {
  const [trained, validated] = [new Set(ancestry?.train), new Set(ancestry?.validation)];
  return ({ key, modules }) => {
    const isIn = (seen: Set<string>): boolean => seen.has(key) || modules.some(({ name }) => seen.has(name));
    return isIn(trained) ? 'train' : isIn(validated) ? 'validation' : 'test';
  };
}
