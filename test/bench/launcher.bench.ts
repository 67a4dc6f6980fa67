// What `whittle cc` adds to a compile. The ways take turns, so that a change in the machine's load hits all alike.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { findCompiler } from '../../electron/compiler/toolchain';
import { quantile } from '../../shared/statistics';
import { CLI, whittleOk } from '../support/cli';
import { leveldbCorpus, smallCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

const ROUNDS = 21;

function milliseconds([program, ...args]: string[], cwd: string): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd });
  if (status !== 0) throw new Error(`${program} failed:\n${stderr}`);
  return performance.now() - start;
}

export default async function launcher(): Promise<Table> {
  const cwd = tempFolder();
  const clang = (await findCompiler()).path;
  await whittleOk(['train', '--corpus', await smallCorpus(), '--out', 'run', '--steps', '1'], { cwd });
  await whittleOk(['export', 'run', '--out', 'policy'], { cwd });
  writeFileSync(
    path.join(cwd, 'tiny.c'),
    'static int twice(int x) { return 2 * x; } int f(int x) { return twice(x); }',
  );
  const source = path.join(await leveldbCorpus(), 'source');
  const leveldbFlags = [
    '-std=c++17',
    '-fno-exceptions',
    '-fno-rtti',
    '-DLEVELDB_PLATFORM_POSIX',
    `-I${source}`,
    `-I${source}/include`,
  ];
  const platform = process.platform === 'darwin' ? '-DOS_MACOSX' : '-DOS_LINUX';
  const cases = {
    'one line of C': ['-Oz', '-c', 'tiny.c'],
    "LevelDB's table/table.cc": ['-Oz', ...leveldbFlags, platform, '-c', path.join(source, 'table/table.cc')],
    'passed through (-O0)': ['-O0', '-c', 'tiny.c'],
  };

  const launch = [process.execPath, CLI, 'cc', '--policy', 'policy'];
  const rows = Object.entries(cases).map(([name, args]) => {
    const rounds = Array.from({ length: ROUNDS }, () => ({
      plain: milliseconds([clang, ...args], cwd),
      guarded: milliseconds([...launch, '--', clang, ...args], cwd),
      unguarded: milliseconds([...launch, '--no-guard', '--', clang, ...args], cwd),
      node: milliseconds([process.execPath, '-e', ''], cwd),
    }));
    const median = (value: (round: (typeof rounds)[number]) => number) => Math.round(quantile(rounds.map(value), 0.5));
    return {
      Compile: name,
      'clang (ms)': median(({ plain }) => plain),
      'Added with --no-guard (ms)': median(({ plain, unguarded }) => unguarded - plain),
      'Added with the guard (ms)': median(({ plain, guarded }) => guarded - plain),
      'Guarded (% of clang)': median(({ plain, guarded }) => (100 * guarded) / plain),
      'An empty Node (ms)': median(({ node }) => node),
    };
  });
  return {
    title: `The launcher: medians of ${ROUNDS} rounds. The target is 100 ms added or less, without the guard's second compile.`,
    rows,
  };
}
