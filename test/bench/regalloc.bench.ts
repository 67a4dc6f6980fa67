// Register allocation on zstd at -O2. --only eviction,priority  --seeds 3  --minutes 10 (or --steps N)  --keep FOLDER
// The policy of each eviction seed is also run under cachegrind, by the example in docs/cachegrind.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { run as runProgram } from '../../electron/compiler/subprocess';
import { loadCorpora } from '../../electron/corpus/corpora';
import { writeJson } from '../../electron/files';
import { loadPolicy } from '../../electron/policy/policy-file';
import type { Actor } from '../../electron/rollouts/actor';
import { withWorkers } from '../../electron/rollouts/workers';
import type { ProblemName } from '../../shared/problems/registry';
import { sum } from '../../shared/statistics';
import { tempFolder } from '../support/temp';
import type { Table } from './table';
import { type ColdRun, coldRun, readFlags, row, sample } from './training';

/** Instructions, reads and writes under each actor. */
function cachegrindCounts(corpus: string, problem: ProblemName, actors: Actor[]): Promise<number[][]> {
  return withWorkers({ problem }, new AbortController().signal, async (workers) => {
    const { modules } = await loadCorpora([{ path: corpus }], workers.settings.compiler);
    const counts = [];
    for (const actor of actors) {
      const folder = tempFolder();
      await writeJson(path.join(folder, 'corpus_description.json'), { modules: modules.map(({ name }) => name) });
      await Promise.all(
        modules.map(async (module) => {
          const keepObjectAt = path.join(folder, `${module.name}.bc.o`);
          mkdirSync(path.dirname(keepObjectAt), { recursive: true });
          await workers.rollout(module, actor, { keepObjectAt, sizesOnly: true });
        }),
      );
      counts.push((await runProgram(process.execPath, ['docs/cachegrind/cost.js', folder])).split('\n').map(Number));
    }
    return counts;
  });
}

export default async function regalloc(flags: string[]): Promise<Table[]> {
  const { wants, seeds, budget, length, keep } = readFlags(flags, ['eviction', 'priority'], 10);
  const corpus = await sample('zstd', 'O2');
  const tables = [];
  for (const problem of (['eviction', 'priority'] as const).filter(wants)) {
    const runs: ColdRun[] = [];
    for (const seed of seeds)
      runs.push(
        await coldRun(`zstd-${problem}-${seed}`, { corpora: [{ path: corpus }], problem, seed, ...budget }, keep),
      );
    const slowdown = ({ result: { rows } }: ColdRun) =>
      sum(rows.map((module) => module.seconds!)) / sum(rows.map((module) => module.baselineSeconds!));
    const rows = [
      row(
        'spill cost saved, test modules',
        problem === 'eviction' ? '3% or more' : '',
        runs.map(({ result }) => result.splits.test!.total.reward),
      ),
      row(
        'spill cost saved, training modules',
        '',
        runs.map(({ result }) => result.splits.train!.total.reward),
      ),
      row(
        "compile time over the default's, channel included",
        '',
        runs.map(slowdown),
        (ratio) => `${ratio.toFixed(2)}×`,
      ),
    ];
    if (problem === 'eviction') {
      const policies = await Promise.all(runs.map(({ run, result }) => loadPolicy(run.checkpoint(result.step))));
      const [plain, ...counts] = await cachegrindCounts(corpus, problem, [
        { kind: 'plain' },
        ...policies.map((policy) => ({ kind: 'greedy' as const, policy })),
      ]);
      rows.push(
        ...['instructions', 'reads', 'writes'].map((event, i) =>
          row(
            `cachegrind: ${event} saved, of ${plain[i].toLocaleString('en')}`,
            '',
            counts.map((count) => 1 - count[i] / plain[i]),
          ),
        ),
      );
    }
    tables.push({ title: `${problem} on zstd at -O2, ${length} from a cold cache`, rows });
  }
  return tables;
}
