import { least } from 'd3-array';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { holdOutsOf } from '../../shared/hold-out';
import { type ModelCard, modelCardSchema, type Savings, savingsOf } from '../../shared/model-card';
import type { ProgramReport } from '../../shared/program-sizes';
import { addComparisons } from '../../shared/reward';
import { type ModuleRow, type RunResult, type RunSetup, type Split, SPLITS } from '../../shared/run-records';
import { sum } from '../../shared/statistics';
import { ifPresent, readJson } from '../files';
import type { Policy } from '../policy/policy';
import { folderOfPolicy } from '../policy/policy-name';
import { readLabels } from '../training/folder/labels';
import type { RunFolder } from '../training/folder/run-folder';

export const CARD_FILE = 'model_card.json';

interface Measured extends ProgramReport {
  splits: ModelCard['splits'];
  corpora: Savings[];
  rows: ModuleRow[];
  chosen?: ModelCard['chosen'];
  testProjects?: ModelCard['testProjects'];
  failures?: ModelCard['failures'];
}

/** Describes one checkpoint from what its run recorded. Nothing is compiled. */
export async function describeCheckpoint(run: RunFolder, step: number, policy: Policy): Promise<ModelCard> {
  const [config, setup, result, labels] = await Promise.all([
    run.config(),
    run.setup(),
    run.result(),
    readLabels(run.root),
  ]);
  if (!setup) throw new UserError(`${run.root} has lost its setup.json. Restore it, or train again.`);
  const { splits, corpora, rows, failures, programs, programNotes, executed, chosen, testProjects } =
    result?.step === step ? fromResult(result) : await fromStep(run, step, setup);
  const names = config.corpora.map((corpus) => path.basename(corpus.path));
  const worst = least(rows, ({ reward }) => reward);
  return {
    version: 1,
    problem: policy.problem,
    profiled: config.profiled,
    run: {
      name: labels?.name ?? path.basename(run.root),
      learner: config.learner,
      seed: config.seed,
      step,
      initialPolicy: config.initialPolicy && path.basename(config.initialPolicy),
      knowsAncestors: setup.knowsAncestors,
      trainOn: config.trainOn,
    },
    compiler: { version: setup.compiler.version, identity: setup.compiler.identity },
    features: policy.features.map(({ name }) => name),
    layers: policy.network.sizes,
    unlimited: policy.unlimited,
    corpora: names.map((name, corpus) => ({
      name,
      modules: countModules(setup, corpus),
      flagRules: config.corpora[corpus].flagRules,
      savings: corpora[corpus],
    })),
    programs,
    programNotes,
    executed,
    chosen,
    testProjects,
    holdOut: holdOutsOf({ splits, programs, executed, testProjects }),
    splits,
    failures,
    worst: worst && {
      corpus: names[worst.corpus],
      name: worst.name,
      split: worst.split,
      baseline: worst.baseline,
      policy: worst.policy,
      reward: worst.reward,
    },
  };
}

/** Undefined for a folder that has no card. */
export async function readCard(folder: string): Promise<ModelCard | undefined> {
  const card = await ifPresent(readJson(path.join(folderOfPolicy(folder), CARD_FILE), modelCardSchema));
  // The first release left a module that failed out of a figure, and did not say so.
  const complete = (savings: Savings | undefined, counts: number[]): void => {
    if (savings)
      savings.leftOut = Math.max(savings.leftOut, sum(counts) - savings.modules - savings.failed - savings.unsampled);
  };
  for (const split of SPLITS) complete(card?.splits[split], card?.corpora.map(({ modules }) => modules[split]) ?? []);
  for (const { savings, modules } of card?.corpora ?? []) complete(savings, Object.values(modules));
  return card;
}

function fromResult({ splits, corpora, rows, failures, ...measured }: RunResult): Measured {
  return {
    ...measured,
    splits: Object.fromEntries(Object.entries(splits).map(([split, totals]) => [split, savingsOf(totals)])),
    corpora: corpora.map(savingsOf),
    rows,
    failures: failures.map(({ name, split, reason }) => ({ name, split, reason })),
  };
}

/** A step's training rows come from the search that led to the checkpoint, so only its validation rows describe it. */
async function fromStep(run: RunFolder, step: number, setup: RunSetup): Promise<Measured> {
  const table = await ifPresent(run.moduleTable(step));
  const rows = table?.rows.filter(({ split }) => split === 'validation') ?? [];
  const measured = {
    corpora: [],
    rows,
    programs: table?.programs,
    programNotes: table?.programNotes,
    executed: table?.executed,
  };
  if (table?.totals?.validation) return { ...measured, splits: { validation: savingsOf(table.totals.validation) } };
  // A step of the first release has its rows, and no totals.
  const validation = {
    modules: rows.length,
    failed: 0,
    unsampled: 0,
    leftOut: setup.modules.filter(({ split }) => split === 'validation').length - rows.length,
    objects: addComparisons(rows).reward,
    linked: (await run.metrics()).find((line) => line.step === step)?.validation_linked,
  };
  return { ...measured, splits: rows.length > 0 ? { validation } : {} };
}

function countModules(setup: RunSetup, corpus: number): Record<Split, number> {
  const counts = Object.fromEntries(SPLITS.map((split) => [split, 0])) as Record<Split, number>;
  for (const module of setup.modules) if (module.corpus === corpus) counts[module.split]++;
  return counts;
}
