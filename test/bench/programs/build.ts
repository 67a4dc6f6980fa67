import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { findCompiler } from '../../../electron/compiler/toolchain';
import { commandsOf } from '../../../electron/corpus/samples/recorded-sample';
import { filesToCompile, writeProject } from '../../../electron/corpus/samples/sources';
import type { Lto } from '../../../shared/corpus';
import { CLI } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import type { BenchProgram } from './programs';

const LTO_FLAGS = { none: [], thin: ['-flto=thin'], full: ['-flto'] };

export interface BuildOptions {
  /** From `fetchSources`. The commands run there. */
  sources: string;
  /** The folder for the objects and the executable. */
  out: string;
  lto?: Lto;
  /** The words before each compile and the link. */
  launcher?: string[];
  compileFlags?: string[];
  linkFlags?: string[];
}

/** The folder of a program's sources, which are fetched unless they are there. */
export async function fetchSources(
  program: BenchProgram,
  parent = 'node_modules/.cache/whittle/sources',
): Promise<string> {
  const folder = path.resolve(parent, program.name);
  if (existsSync(folder)) return folder;
  await rm(`${folder}.partial`, { recursive: true, force: true });
  await writeProject(program, `${folder}.partial`);
  await rename(`${folder}.partial`, folder);
  return folder;
}

/** The launcher that records into a corpus. */
export function recorder(corpus: string): string[] {
  return [process.execPath, CLI, 'cc', '--record', path.resolve(corpus), '--'];
}

/** Gives the executable. A note from Whittle is an error here, so that none goes unseen. */
export async function buildProgram(program: BenchProgram, options: BuildOptions): Promise<string> {
  const { sources, lto = 'none', launcher = [], compileFlags = [], linkFlags = [] } = options;
  const out = path.resolve(options.out);
  const commands = await commandsOf(program, await findCompiler());
  const [first, ...rest] = [...launcher, commands.program];
  const clang = async (args: string[]): Promise<void> => {
    const { stderr } = await execa(first, [...rest, '-Oz', ...LTO_FLAGS[lto], ...args], { cwd: sources });
    if (stderr.includes('whittle:')) throw new Error(stderr);
  };

  const files = await filesToCompile(program, sources);
  const objectOf = (file: string): string => path.join(out, `${file}.o`);
  const compile = async (file: string): Promise<void> => {
    await mkdir(path.dirname(objectOf(file)), { recursive: true });
    await clang([...commands.compile, '-w', ...compileFlags, '-c', file, '-o', objectOf(file)]);
  };
  const limit = pLimit(availableParallelism());
  await Promise.all(files.map((file) => limit(compile, file)));
  const executable = path.join(out, commands.output);
  await clang([...commands.link, ...linkFlags, ...files.toSorted().map(objectOf), '-o', executable]);
  return executable;
}

export async function runWorkload(
  program: BenchProgram,
  executable: string,
  sources: string,
): Promise<{ output: string; seconds: number }> {
  const startedAt = performance.now();
  const output = await program.workload(executable, tempFolder(), sources);
  return { output, seconds: (performance.now() - startedAt) / 1000 };
}
