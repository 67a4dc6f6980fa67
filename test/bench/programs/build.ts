import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { findCompiler } from '../../../electron/compiler/toolchain';
import { commandsOf } from '../../../electron/corpus/samples/recorded-sample';
import { filesToCompile, writeProject } from '../../../electron/corpus/samples/sources';
import type { Project } from '../../../electron/corpus/samples/suite';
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
export async function fetchSources(program: Project, parent = 'node_modules/.cache/whittle/sources'): Promise<string> {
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

/** A note from Whittle is an error here, so that none goes unseen. */
export async function clangFor(program: Project, { sources, lto = 'none', launcher = [] }: BuildOptions) {
  const commands = await commandsOf(program, await findCompiler());
  const [first, ...rest] = [...launcher, commands.program];
  const clang = async (args: string[]): Promise<void> => {
    const { stderr } = await execa(first, [...rest, '-Oz', ...LTO_FLAGS[lto], ...args], { cwd: sources });
    if (stderr.includes('whittle:')) throw new Error(stderr);
  };
  return { commands, clang };
}

/** Gives the objects. */
export async function compileProgram(program: Project, options: BuildOptions): Promise<string[]> {
  const { commands, clang } = await clangFor(program, options);
  const compile = async (file: string): Promise<string> => {
    const object = path.resolve(options.out, `${file}.o`);
    await mkdir(path.dirname(object), { recursive: true });
    await clang([...commands.compile, '-w', ...(options.compileFlags ?? []), '-c', file, '-o', object]);
    return object;
  };
  const limit = pLimit(availableParallelism());
  return Promise.all((await filesToCompile(program, options.sources)).toSorted().map((file) => limit(compile, file)));
}

/** Gives the executable. */
export async function buildProgram(program: Project, options: BuildOptions): Promise<string> {
  const { commands, clang } = await clangFor(program, options);
  const objects = await compileProgram(program, options);
  const executable = path.resolve(options.out, commands.output);
  await clang([...commands.link, ...(options.linkFlags ?? []), ...objects, '-o', executable]);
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
