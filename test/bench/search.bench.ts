// Records real programs, searches each from an empty cache, and rebuilds it from its source with the exported plan.
// --only ninja,lua  --lto none,thin,full  --minutes 5  --no-peer
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { readObject } from '../../electron/compiler/objects/read-object';
import { loadPrograms } from '../../electron/corpus/program';
import { RunFolder } from '../../electron/training/folder/run-folder';
import type { Lto } from '../../shared/corpus';
import { CLI, whittleOk } from '../support/cli';
import { replayProgram } from '../support/replay';
import { tempFolder } from '../support/temp';
import { buildProgram, fetchSources, recorder, runWorkload } from './programs/build';
import { type BenchProgram, PROGRAMS } from './programs/programs';
import type { Table } from './table';
import { geometricMean, percent } from './training';

/** -Oz has 5. */
const THRESHOLDS = [15, 35];
const WORKLOAD_RUNS = 3;
const TIME_SHARES = [0.2, 0.5];

const textOf = (file: string): number => readObject(readFileSync(file)).text;

async function searched(program: BenchProgram, lto: Lto, minutes: number, hasPeer: boolean) {
  const sources = await fetchSources(program);
  const [corpus, root, plan, home] = ['corpus', 'run', 'plan', 'home'].map((name) => path.join(tempFolder(), name));
  const plain = await buildProgram(program, { sources, out: tempFolder(), lto, launcher: recorder(corpus) });
  const flags = ['--corpus', corpus, '--learner', 'search', '--minutes', String(minutes), '--out', root];
  await whittleOk(['train', ...flags, '--initial-policy', 'none'], { env: { WHITTLE_HOME: home } });
  await whittleOk(['export', root, '--out', plan]);
  const launcher = [process.execPath, CLI, 'cc', '--policy', plan, '--'];
  const tuned = await buildProgram(program, { sources, out: tempFolder(), lto, launcher });

  const runs = { plain: [] as number[], tuned: [] as number[], outputs: new Set<string>() };
  for (let round = 0; round < WORKLOAD_RUNS; round++) {
    for (const [kind, executable] of [
      ['plain', plain],
      ['tuned', tuned],
    ] as const) {
      const { output, seconds } = await runWorkload(program, executable, sources);
      runs[kind].push(seconds);
      runs.outputs.add(output);
    }
  }
  const [recorded] = await loadPrograms(corpus);
  const peers = [textOf(plain)];
  for (const threshold of hasPeer ? THRESHOLDS : []) {
    const option = `-inline-threshold=${threshold}`;
    const args = [...recorded.args, ...(lto === 'none' ? [] : [`-plugin-opt=${option}`])];
    peers.push((await replayProgram({ ...recorded, args }, ['-mllvm', option])).text);
  }

  const run = new RunFolder(root);
  const [metrics, { seconds }] = [await run.metrics(), await run.status()];
  const savedBy = (share: number) =>
    metrics.findLast((line) => line.seconds <= share * 60 * minutes)?.programs_reward ?? 0;
  const saved = 1 - textOf(tuned) / textOf(plain);
  const row = {
    Program: program.name + (program.heldOut ? ' (held out)' : ''),
    LTO: lto,
    Plain: textOf(plain),
    Tuned: textOf(tuned),
    Saved: percent(saved),
    ...Object.fromEntries(TIME_SHARES.map((share) => [`At ${share * 60 * minutes} s`, percent(savedBy(share))])),
    'Best threshold': hasPeer ? percent(1 - Math.min(...peers) / textOf(plain)) : '',
    'As reported': metrics.at(-1)!.programs_text === textOf(tuned) ? 'yes' : 'NO',
    'Same output': runs.outputs.size === 1 ? 'yes' : 'NO',
    'Run time': `${(Math.min(...runs.tuned) / Math.min(...runs.plain)).toFixed(2)}×`,
    Steps: metrics.length - 1,
    Seconds: seconds.toFixed(0),
    'Memory (MB)': Math.max(...metrics.map(({ memory_mb }) => memory_mb!)).toFixed(0),
  };
  console.error(JSON.stringify(row));
  return { row, saved, lto, language: program.language };
}

export default async function searchPrograms(args: string[]): Promise<Table[]> {
  const { values } = parseArgs({
    args,
    options: {
      only: { type: 'string' },
      lto: { type: 'string', default: 'none,thin,full' },
      minutes: { type: 'string', default: '5' },
      'no-peer': { type: 'boolean' },
    },
  });
  const modes = values.lto.split(',') as Lto[];
  const results: Awaited<ReturnType<typeof searched>>[] = [];
  for (const lto of modes) {
    for (const program of PROGRAMS.filter(({ name }) => values.only?.split(',').includes(name) ?? true))
      results.push(await searched(program, lto, Number(values.minutes), !values['no-peer']));
  }
  const meanSaved = (lto: Lto, language: string): string => {
    const own = results.filter((result) => result.lto === lto && result.language === language);
    return own.length > 0 ? percent(geometricMean(own.map(({ saved }) => saved))) : '';
  };
  return [
    {
      title: `The text of each executable after a search of ${values.minutes} minutes`,
      rows: results.map(({ row }) => row),
    },
    {
      title: 'Saved, as a geometric mean',
      rows: modes.map((lto) => ({ LTO: lto, 'C++': meanSaved(lto, 'C++'), C: meanSaved(lto, 'C') })),
    },
  ];
}
