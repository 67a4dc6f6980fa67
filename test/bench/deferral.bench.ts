// A policy from ten small LevelDB modules, on the largest ones, with and without its deferral.
// `--policy DIR` takes that policy in place of training one, and `--corpus DIR` compiles that corpus's modules.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import type { CorpusModule } from '../../electron/corpus/module';
import { scanCorpus } from '../../electron/corpus/scan';
import { defers } from '../../electron/policy/deferral';
import { bindToFeatures } from '../../electron/policy/bind';
import type { Policy } from '../../electron/policy/policy';
import { loadPolicy } from '../../electron/policy/policy-file';
import type { Actor } from '../../electron/rollouts/actor';
import type { Rollout } from '../../electron/rollouts/job';
import { observationAt } from '../../electron/rollouts/trajectory-recorder';
import { withWorkers } from '../../electron/rollouts/workers';
import { whittleOk } from '../support/cli';
import { leveldbCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import type { Table } from './table';
import { percent } from './training';

const SMALL = [
  'db/dbformat',
  'db/filename',
  'db/log_reader',
  'db/write_batch',
  'table/block',
  'table/block_builder',
  'util/arena',
  'util/cache',
  'util/logging',
  'util/status',
];
const LARGE_BYTES = 100_000;

async function trainedOnSmallModules(): Promise<string> {
  const cwd = tempFolder();
  writeFileSync(path.join(cwd, 'small.txt'), SMALL.map((name) => `${name}.cc.o\n`).join(''));
  await whittleOk(
    ['train', '--corpus', await leveldbCorpus(), '--subset', 'small.txt', '--out', 'run', '--steps', '6'],
    { cwd },
  );
  await whittleOk(['export', 'run', '--out', 'policy'], { cwd });
  return path.join(cwd, 'policy');
}

/** The share of the decisions that lie outside the policy's ranges, and how many of those were a yes against its rule. */
function beyondTraining(policy: Policy, { trajectory }: Rollout): { share: number; overruled: number } {
  const deferral = bindToFeatures(policy, trajectory.features).deferral!;
  const outside = [...trajectory.actions.keys()].filter((index) => defers(deferral, observationAt(trajectory, index)));
  const isRefused = (index: number): boolean =>
    observationAt(trajectory, index)[deferral.rule.feature] > deferral.rule.atMost;
  return {
    share: outside.length / trajectory.actions.length,
    overruled: outside.filter((index) => trajectory.actions[index] === 1 && isRefused(index)).length,
  };
}

export default async function deferral(flags: string[]): Promise<Table> {
  const { values } = parseArgs({ args: flags, options: { policy: { type: 'string' }, corpus: { type: 'string' } } });
  const policy = await loadPolicy(values.policy ?? (await trainedOnSmallModules()));
  const { modules } = await scanCorpus(values.corpus ?? (await leveldbCorpus()));
  const rows = await withWorkers({ problem: 'inlining' }, new AbortController().signal, (workers) => {
    const compile = async (module: CorpusModule, actor: Actor): Promise<Rollout> => {
      const result = await workers.rollout(module, actor, { trace: actor.kind !== 'plain' });
      if (!result.ok) throw new Error(`${module.name}: ${result.reason}`);
      return result;
    };
    return Promise.all(
      modules
        .filter(({ bitcodeBytes }) => bitcodeBytes > LARGE_BYTES)
        .map(async (module) => {
          const plain = await compile(module, { kind: 'plain' });
          const deferring = await compile(module, { kind: 'greedy', policy });
          const alone = await compile(module, { kind: 'greedy', policy: { ...policy, deferral: undefined } });
          const size = ({ cost, trajectory }: Rollout): string =>
            `${cost} (${percent(cost / plain.cost - 1)}${trajectory.cutShort ? ', at the limit' : ''})`;
          const { share, overruled } = beyondTraining(policy, alone);
          return {
            Module: module.name,
            Plain: plain.cost,
            'The network alone': size(alone),
            'Its decisions': alone.trajectory.actions.length,
            'Outside the ranges': percent(share),
            'Of those, inlined against LLVM': overruled,
            'With the deferral': size(deferring),
          };
        }),
    );
  });
  return {
    title:
      'Bytes of text, and the growth over plain -Oz. "At the limit" means that LLVM stopped inlining, as the module\'s IR had doubled.',
    rows,
  };
}
