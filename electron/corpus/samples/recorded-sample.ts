import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import type { CallContext } from '../../../shared/call';
import type { ExtractionReport } from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import { makeValue } from '../../../shared/recipe-words';
import { attempt } from '../../compiler/subprocess';
import { type Compiler, findTool } from '../../compiler/toolchain';
import { distPath } from '../../paths';
import { recordCommand } from '../record/record';

export const CHECK_HEADERS = 'Check that the C and C++ standard library headers are installed.';

/** What a build for size does already. */
const COMPILE_FLAGS = ['-DNDEBUG', '-ffunction-sections', '-fdata-sections'];
const LINK_FLAGS = ['-fuse-ld=lld', '-Wl,--gc-sections', '-Wl,--icf=all', '-pthread'];

export interface SampleBuild extends CallContext {
  /** The corpus. */
  folder: string;
  /** Holds the sources. */
  directory: string;
  files: string[];
  flags: string[];
  compiler: Compiler;
  jobs?: number;
  activity: string;
}

export type SampleReport = Omit<ExtractionReport, 'root'>;

/** Builds a program of `main` and the library's files, and records it. A Makefile of the same build stays with the sources. */
export async function recordSample(build: SampleBuild, main: string): Promise<SampleReport> {
  const { folder: corpus, directory, compiler, activity, signal } = build;
  if (process.platform !== 'linux')
    throw new UserError('Only ELF programs can be recorded, so this sample needs Linux. Choose the leveldb sample.');
  const program = await findTool(compiler, 'clang++');
  // Its error says how to install it.
  await findTool(compiler, 'ld.lld');
  await writeFile(path.join(directory, main), await readFile(distPath('samples', main)));
  const files = [main, ...build.files];
  const flags = [...build.flags, ...COMPILE_FLAGS];
  const objects = files.map((file) => `${file}.o`).sort();
  const { name } = path.parse(main);

  let done = 0;
  async function record(args: string[], advice: string): Promise<void> {
    const { failure, stderr } = await attempt(program, args, { cwd: directory, signal });
    signal.throwIfAborted();
    if (failure) throw new UserError(`clang ${failure}. ${advice}\n${stderr}`);
    const notes = await recordCommand({ corpus, program, args, directory, signal });
    if (notes.length > 0) throw new UserError(notes.join('\n'));
    build.report({ activity, done: ++done, total: files.length + 1 });
  }

  build.report({ activity, done, total: files.length + 1 });
  const limit = pLimit(build.jobs ?? availableParallelism());
  // After a failure no compile starts, and those in hand end before their folder is removed.
  const errors: unknown[] = [];
  const compile = async (file: string): Promise<void> => {
    if (errors.length === 0)
      await record([...flags, '-c', file, '-o', `${file}.o`], CHECK_HEADERS).catch((error: unknown) =>
        errors.push(error),
      );
  };
  await Promise.all(files.map((file) => limit(compile, file)));
  if (errors.length > 0) throw errors[0];
  await record([...LINK_FLAGS, ...objects, '-o', name], 'Check that lld and the C++ standard library are installed.');

  const makefile = [
    `CXX = ${makeValue([program])}`,
    `OBJECTS = ${objects.join(' ')}`,
    `${name}: $(OBJECTS)`,
    `\t$(CXX) ${makeValue(LINK_FLAGS)} $^ -o $@`,
    '$(OBJECTS): %.o: %',
    `\t$(CXX) ${makeValue(flags)} -c $< -o $@`,
  ];
  await writeFile(path.join(directory, 'Makefile'), `${makefile.join('\n')}\n`);
  return { modules: files.length, skipped: [], warnings: [] };
}
