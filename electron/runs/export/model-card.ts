import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { ModelCard, Savings } from '../../../shared/model-card';
import { rewardOf, type Totals } from '../../../shared/reward';
import { type ModuleRow, type RunResult, type RunSetup, type Split, SPLITS } from '../../../shared/run-records';
import { sum } from '../../../shared/statistics';
import { ifPresent } from '../../files';
import type { Policy } from '../../policy/policy';
import { readLabels } from '../library/labels';
import type { RunFolder } from '../run-folder';

export const CARD_FILE = 'model_card.json';

interface Measured {
  splits: ModelCard['splits'];
  corpora: Savings[];
  rows: ModuleRow[];
}

/** Describes one checkpoint from what its run recorded. Nothing is compiled. */
export async function describeCheckpoint(run: RunFolder, step: number, policy: Policy): Promise<ModelCard> {
  const [config, setup, result, labels] = await Promise.all([run.config(), run.setup(), run.result(), readLabels(run.root)]);
  if (!setup) throw new UserError(`${run.root} has lost its setup.json. Restore it, or train again.`);
  const { splits, corpora, rows } = result?.step === step ? fromResult(result) : await fromStep(run, step);
  const names = config.corpora.map((corpus) => path.basename(corpus.path));
  const worst = rows.reduce<ModuleRow | undefined>((low, row) => (low && low.reward <= row.reward ? low : row), undefined);
  return {
    version: 1,
    problem: policy.problem,
    run: {
      name: labels?.name ?? path.basename(run.root), learner: config.learner, seed: config.seed, step,
      initialPolicy: config.initialPolicy && path.basename(config.initialPolicy),
    },
    compiler: { version: setup.compiler.version, identity: setup.compiler.identity },
    features: policy.features.map(({ name }) => name),
    layers: policy.network.sizes,
    corpora: names.map((name, corpus) => ({ name, modules: countModules(setup, corpus), savings: corpora[corpus] })),
    splits,
    worst: worst && {
      corpus: names[worst.corpus], name: worst.name, split: worst.split,
      baseline: worst.baseline, policy: worst.policy, reward: worst.reward,
    },
  };
}

function fromResult({ splits, corpora, rows }: RunResult): Measured {
  const savings = ({ modules, total, linked }: Totals): Savings => ({ modules, objects: total.reward, linked: linked.reward });
  return {
    splits: Object.fromEntries(Object.entries(splits).map(([split, totals]) => [split, savings(totals)])),
    corpora: corpora.map(savings),
    rows,
  };
}

/** A step's training rows come from the search that led to the checkpoint, so only its validation rows describe it. */
async function fromStep(run: RunFolder, step: number): Promise<Measured> {
  const [table, metrics] = await Promise.all([ifPresent(run.moduleTable(step)), run.metrics()]);
  const rows = table?.rows.filter(({ split }) => split === 'validation') ?? [];
  const validation = {
    modules: rows.length,
    objects: rewardOf(sum(rows.map((row) => row.baseline)), sum(rows.map((row) => row.policy))),
    linked: metrics.find((line) => line.step === step)?.validation_linked,
  };
  return { splits: rows.length > 0 ? { validation } : {}, corpora: [], rows };
}

function countModules(setup: RunSetup, corpus: number): Record<Split, number> {
  const counts = Object.fromEntries(SPLITS.map((split) => [split, 0])) as Record<Split, number>;
  for (const module of setup.modules) if (module.corpus === corpus) counts[module.split]++;
  return counts;
}
