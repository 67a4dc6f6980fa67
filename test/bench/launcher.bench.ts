// What `whittle cc` adds to a compile and to a whole build, in CPU time. The ways take turns, so that a change in the
// machine's load hits all alike. --only keys,lua
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { findCompiler } from '../../electron/compiler/toolchain';
import { commandsOf } from '../../electron/corpus/samples/recorded-sample';
import { filesToCompile } from '../../electron/corpus/samples/sources';
import { CLI } from '../support/cli';
import { tempFolder } from '../support/temp';
import { cpuSeconds } from './cpu-time';
import { fetchSources } from './programs/build';
import { type BenchProgram, PROGRAMS } from './programs/programs';
import type { Table } from './table';

const ROUNDS = 30;
const LAUNCHER = [process.execPath, CLI, 'cc', '--policy', 'builtin:inlining'];
const WAYS = { plain: [], unguarded: [...LAUNCHER, '--no-guard', '--'], guarded: [...LAUNCHER, '--'] };
type Way = keyof typeof WAYS;

async function secondsOf([program, ...args]: string[], cwd: string, env = {}): Promise<number> {
  const before = cpuSeconds();
  // Node reads those certificates at every start.
  await execa(program, args, { cwd, env: { ...env, NODE_EXTRA_CA_CERTS: undefined } });
  return cpuSeconds() - before;
}

/** Runs each command in all the ways, and gives a row of their totals. */
async function compare(count: number, commandOf: (index: number, way: Way) => string[], cwd: string) {
  const seconds = { plain: 0, unguarded: 0, guarded: 0 };
  const log = path.join(tempFolder(), 'commands');
  let [node, once] = [0, 0];
  for (let index = 0; index < count; index++) {
    for (const way of Object.keys(WAYS) as Way[]) {
      writeFileSync(log, '');
      const env = { CC_PRINT_OPTIONS: '1', CC_PRINT_OPTIONS_FILE: log };
      seconds[way] += await secondsOf([...WAYS[way], ...commandOf(index, way)], cwd, env);
      if (way === 'guarded' && readFileSync(log, 'utf8').match(/"-cc1"/g)?.length === 1) once++;
    }
    node += await secondsOf([process.execPath, '-e', ''], cwd);
  }
  const eachMs = (total: number): number => Math.round((1000 * total) / count);
  return {
    Calls: count,
    'clang (ms a call)': eachMs(seconds.plain),
    'Added with --no-guard (ms)': eachMs(seconds.unguarded - seconds.plain),
    'An empty Node (ms)': eachMs(node),
    '--no-guard / clang': (seconds.unguarded / seconds.plain).toFixed(2),
    'Guarded / clang': (seconds.guarded / seconds.plain).toFixed(2),
    'Guarded in one compile': once,
  };
}

async function oneLine(level: string): Promise<Table['rows'][number]> {
  const [cwd, clang] = [tempFolder(), (await findCompiler()).path];
  writeFileSync(
    path.join(cwd, 'tiny.c'),
    'static int twice(int x) { return 2 * x; } int f(int x) { return twice(x); }',
  );
  return { Build: `one line of C, ${level}`, ...(await compare(ROUNDS, () => [clang, level, '-c', 'tiny.c'], cwd)) };
}

/** Every compile, and then the link. */
async function wholeBuild(program: BenchProgram): Promise<Table['rows'][number]> {
  const [sources, out] = [await fetchSources(program), tempFolder()];
  const { program: clang, compile, link } = await commandsOf(program, await findCompiler());
  const files = await filesToCompile(program, sources);
  const commandOf = (index: number, way: Way): string[] => {
    const objects = files.map((_, at) => path.join(out, `${way}-${at}.o`));
    return index < files.length
      ? [clang, '-Oz', ...compile, '-w', '-c', files[index], '-o', objects[index]]
      : [clang, '-Oz', ...link, ...objects, '-o', path.join(out, way)];
  };
  return { Build: program.name, ...(await compare(files.length + 1, commandOf, sources)) };
}

export default async function launcher(args: string[]): Promise<Table> {
  const { only } = parseArgs({ args, options: { only: { type: 'string', default: 'keys,lua' } } }).values;
  const rows = [await oneLine('-Oz'), await oneLine('-O0')];
  for (const program of PROGRAMS.filter(({ name }) => only.split(',').includes(name)))
    rows.push(await wholeBuild(program));
  return {
    title: 'The launcher. With --no-guard, the targets are under 60 ms added, and 1.1 for a whole build.',
    rows,
  };
}
