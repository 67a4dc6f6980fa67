import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import picomatch from 'picomatch';
import { findCompiler, findTool } from '../../../electron/compiler/toolchain';
import type { Lto } from '../../../shared/corpus';
import { CLI } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import type { BenchProgram } from './programs';

/** What a build for size does already. */
const FOR_SIZE = ['-Oz', '-ffunction-sections', '-fdata-sections'];
const LINK_FOR_SIZE = ['-fuse-ld=lld', '-Wl,--gc-sections', '-Wl,--icf=all'];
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
  await program.fetch(`${folder}.partial`);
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
  const compiler = await findCompiler();
  const [first, ...rest] = [
    ...launcher,
    program.language === 'C' ? compiler.path : await findTool(compiler, 'clang++'),
  ];
  const clang = async (args: string[]): Promise<void> => {
    const { stderr } = await execa(first, [...rest, ...FOR_SIZE, ...LTO_FLAGS[lto], ...args], { cwd: sources });
    if (stderr.includes('whittle:')) throw new Error(stderr);
  };

  const isSource = picomatch(program.sources, { ignore: program.ignore });
  const files = (await readdir(sources, { recursive: true })).filter((file) => isSource(file)).sort();
  const objectOf = (file: string): string => path.join(out, `${file}.o`);
  const sizes = new Map(
    await Promise.all(files.map(async (file) => [file, (await stat(path.join(sources, file))).size] as const)),
  );
  const limit = pLimit(availableParallelism());
  await Promise.all(
    files
      .toSorted((a, b) => sizes.get(b)! - sizes.get(a)!)
      .map((file) =>
        limit(async () => {
          await mkdir(path.dirname(objectOf(file)), { recursive: true });
          await clang([...program.flags, '-w', ...compileFlags, '-c', file, '-o', objectOf(file)]);
        }),
      ),
  );
  const executable = path.join(out, program.name);
  await clang([...LINK_FOR_SIZE, ...linkFlags, ...files.map(objectOf), ...(program.libraries ?? []), '-o', executable]);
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
