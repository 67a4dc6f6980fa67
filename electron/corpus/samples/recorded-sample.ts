import { writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import type { CallContext } from '../../../shared/call';
import type { ExtractionReport } from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import { makeValue } from '../../../shared/recipe-words';
import { attempt } from '../../compiler/subprocess';
import { type Compiler, findTool } from '../../compiler/toolchain';
import { recordCommand } from '../record/record';
import type { Project } from './suite';

export const CHECK_HEADERS = 'Check that the C and C++ standard library headers are installed.';

/** What a build for size does already. */
const COMPILE_FLAGS = ['-DNDEBUG', '-ffunction-sections', '-fdata-sections'];
const LINK_FLAGS = ['-fuse-ld=lld', '-Wl,--gc-sections', '-Wl,--icf=all'];
const CROSS_PACKAGES = {
  'aarch64-linux-gnu': 'libstdc++-12-dev-arm64-cross',
  'arm-linux-gnueabihf': 'libstdc++-12-dev-armhf-cross',
};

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

/** How a project is compiled and linked, but for the level of optimization. */
export async function commandsOf(
  project: Project,
  compiler: Compiler,
): Promise<{ program: string; compile: string[]; link: string[]; output: string }> {
  const { name, language, flags, libraries, shared } = project;
  const target = project.target ? [`--target=${project.target}`] : [];
  return {
    program: language === 'C' ? compiler.path : await findTool(compiler, 'clang++'),
    compile: [...target, ...flags, ...(shared ? ['-fPIC'] : []), ...COMPILE_FLAGS],
    link: [...target, ...(shared ? ['-shared'] : []), ...LINK_FLAGS, ...libraries],
    output: shared ? `lib${name}.so` : (project.executable ?? name),
  };
}

/** Says what this machine lacks before anything is fetched. */
export async function requireRecordableHere({ target }: Project, compiler: Compiler): Promise<void> {
  if (process.platform !== 'linux')
    throw new UserError('Only ELF programs can be recorded, so this sample needs Linux. Choose the leveldb sample.');
  // Its error says how to install it.
  await findTool(compiler, 'ld.lld');
  if (!target) return;
  const probe = [`--target=${target}`, '-fsyntax-only', '-xc++', '-'];
  if ((await attempt(compiler.path, probe, { input: '#include <cstdio>\n' })).failure)
    throw new UserError(
      `This sample is built for ${target}, and clang finds no headers for it. Install that target's C and C++ libraries: on Debian, "apt-get install ${CROSS_PACKAGES[target]}".`,
    );
}

/** Builds a project and records it. A Makefile of the same build stays with the sources. */
export async function recordSample(build: SampleBuild, project: Project): Promise<SampleReport> {
  const { folder: corpus, directory, files, compiler, activity, signal } = build;
  const { program, link, output, ...commands } = await commandsOf(project, compiler);
  const flags = [...commands.compile, ...build.flags];
  const objects = files.map((file) => `${file}.o`).sort();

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
  await record([...link, ...objects, '-o', output], 'Check that lld and the C++ standard library are installed.');

  const variable = project.language === 'C' ? 'CC' : 'CXX';
  const makefile = [
    `${variable} = ${makeValue([program])}`,
    `OBJECTS = ${objects.join(' ')}`,
    `${output}: $(OBJECTS)`,
    `\t$(${variable}) ${makeValue(link)} $^ -o $@`,
    '$(OBJECTS): %.o: %',
    `\t$(${variable}) ${makeValue(flags)} -c $< -o $@`,
  ];
  await writeFile(path.join(directory, 'Makefile'), `${makefile.join('\n')}\n`);
  return { modules: files.length, skipped: [], warnings: [] };
}
