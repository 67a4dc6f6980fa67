// The CPU time that Whittle spends beside clang for each compile, and how much of it is execa's. Linux only.
// `--small` takes ten small modules in place of all LevelDB's, and `--smoke` takes one round of those.
import { execa } from 'execa';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { run } from '../../electron/compiler/subprocess';
import type { CorpusModule } from '../../electron/corpus/module';
import { scanCorpus } from '../../electron/corpus/scan';
import { loadPolicy } from '../../electron/policy/policy-file';
import type { Actor } from '../../electron/rollouts/actor';
import { withWorkers, type Workers } from '../../electron/rollouts/workers';
import { quantile } from '../../shared/statistics';
import { whittleOk } from '../support/cli';
import { leveldbCorpus, smallCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

const MS_A_TICK = 10;

/** Of this process with its threads, and of the children that have ended. */
function cpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  const stat = readFileSync('/proc/self/stat', 'utf8');
  const [childUser, childSystem] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(13, 15)
    .map(Number);
  return { own: (user + system) / 1000, clang: (childUser + childSystem) * MS_A_TICK };
}

async function waysToCompile(workers: Workers): Promise<Record<string, (module: CorpusModule) => Promise<unknown>>> {
  const folder = path.join(tempFolder(), 'run');
  await whittleOk(['train', '--corpus', await smallCorpus(), '--out', folder, '--steps', '1']);
  const policy = await loadPolicy(path.join(folder, 'checkpoints/1'));
  const clang = workers.settings.compiler.path;
  const argsOf = ({ flags, bitcode }: CorpusModule) => [...flags, '-x', 'ir', bitcode, '-o', '/dev/null'];
  const rollout =
    (actor: Actor, trace = false) =>
    async (module: CorpusModule) => {
      const result = await workers.rollout(module, actor, { trace });
      if (!result.ok) throw new Error(result.reason);
    };
  return {
    async '`child_process.spawn`'(module) {
      const child = spawn(clang, argsOf(module), { stdio: ['ignore', 'pipe', 'pipe'] });
      const [[code], , stderr] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
      if (code !== 0) throw new Error(stderr);
    },
    'execa with its defaults': (module) => execa(clang, argsOf(module)),
    "execa through Whittle's wrapper": (module) => run(clang, argsOf(module)),
    'a whole rollout, with no policy': rollout({ kind: 'plain' }),
    'a whole rollout, with a policy and its call sites': rollout({ kind: 'greedy', policy }, true),
  };
}

export default async function overhead(flags: string[]): Promise<Table> {
  const smoke = flags.includes('--smoke');
  const { modules } = await scanCorpus(await (smoke || flags.includes('--small') ? smallCorpus() : leveldbCorpus()));
  const onEachCore = pLimit(availableParallelism());
  const rows = await withWorkers(
    { problem: 'inlining', cache: false },
    new AbortController().signal,
    async (workers) => {
      const ways = Object.entries(await waysToCompile(workers));
      const rounds: { own: number; clang: number }[][] = [];
      // The first round starts the threads and warms the code, and is not counted.
      while (rounds.length < 1 + (smoke ? 1 : 5)) {
        const round = [];
        for (const [, compile] of ways) {
          const before = cpuMilliseconds();
          await Promise.all(modules.map((module) => onEachCore(compile, module)));
          const after = cpuMilliseconds();
          round.push({ own: after.own - before.own, clang: after.clang - before.clang });
        }
        rounds.push(round);
      }
      return ways.map(([name], way) => {
        const median = (of: (own: number, clang: number, spawned: number) => number) =>
          quantile(
            rounds.slice(1).map((round) => of(round[way].own, round[way].clang, round[0].own)),
            0.5,
          );
        return {
          'A compile by': name,
          'Node (ms)': median((own) => own / modules.length).toFixed(1),
          'Over `spawn`': `${median((own, _, spawned) => own / spawned).toFixed(2)}×`,
          'clang (ms)': median((_, clang) => clang / modules.length).toFixed(0),
          'CPU in clang': `${median((own, clang) => (100 * clang) / (own + clang)).toFixed(1)}%`,
        };
      });
    },
  );
  return { title: `CPU time a compile, over ${modules.length} LevelDB modules, as medians of the rounds.`, rows };
}
