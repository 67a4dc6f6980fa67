// What a command of a build does, as clang's driver itself tells it.
import path from 'node:path';
import type { Lto } from '../../../shared/corpus';
import { attempt } from '../../compiler/subprocess';
import { locate } from '../../compiler/toolchain-search';
import { firstError, jobsPrinted } from '../driver';
import { gccLink } from './gcc-link';
import type { Session } from './session';

/** A program with its arguments. */
export type Job = string[];

export interface DriverAnswer {
  /** Their temporary files lie in the scratch folder. */
  jobs: Job[];
  /** The folder of the toolchain's programs. */
  toolchain: string;
  /** clang's. */
  version?: string;
  /** The command is a linker's own or GCC's, and the link is its only job. */
  isLinker?: boolean;
  /** Why a command that seems to build something has no jobs. */
  fault?: string;
}

export const ACTIONS = ['-emit-obj', '-emit-llvm-bc'];
const LINKER = /^(.+-)?ld(\.\w+)?(-\d+)?$/;
/** The driver's other tools, which make or change an object. */
const OBJECT_TOOL = /(^|-)(as|objcopy|dsymutil|lipo|ar|bundler)(-\d+)?$/;

/** `program` is clang, a wrapper of it such as ccache, a linker, or a GCC that only links. */
export async function askDriver(
  program: string,
  args: readonly string[],
  { directory, scratch, signal }: Pick<Session, 'directory' | 'scratch' | 'signal'>,
): Promise<DriverAnswer> {
  if (LINKER.test(path.basename(program))) {
    const linker = (await locate(program)) ?? program;
    return { jobs: [[linker, ...args]], toolchain: path.dirname(linker), isLinker: true };
  }
  const options = { cwd: directory, env: { TMPDIR: scratch }, timeoutSeconds: 60, signal };
  const outcome = await attempt(program, withDriverFlags(args, ['-###']), options);
  const toolchain = /^InstalledDir: (.*)/m.exec(outcome.stderr)?.[1];
  if (toolchain === undefined) {
    const link = await gccLink(program, args, outcome.stderr, options);
    if (link) return { jobs: [link], toolchain: path.dirname(link[0]), isLinker: true };
    const builds = args.some((word) => /^(-c$|-o|@)/.test(word));
    const fault = `${program} does not answer as clang's driver does. Compile with clang, and link with clang or GCC`;
    return { jobs: [], toolchain: '', fault: builds ? fault : undefined };
  }
  const version = /clang version (\d[\d.]*)/.exec(outcome.stderr)?.[1];
  if (!outcome.failure) return { jobs: jobsPrinted(outcome.stderr), toolchain, version };
  return { jobs: [], toolchain, version, fault: `clang does not say what its command does: ${firstError(outcome)}` };
}

/** They go last, since a wrapper takes the compiler's name first. */
export function withDriverFlags(args: readonly string[], flags: readonly string[]): string[] {
  return args.toSpliced(args.includes('--') ? args.indexOf('--') : args.length, 0, ...flags);
}

/** Whether a job compiles a source to what a linker takes. */
export function makesObject(job: readonly string[]): boolean {
  return job[1] === '-cc1' && job.some((word) => ACTIONS.includes(word));
}

export function linkJobAmong(jobs: readonly Job[]): Job | undefined {
  return jobs.findLast(([program, mode]) => !mode?.startsWith('-cc1') && !OBJECT_TOOL.test(path.basename(program)));
}

/** A linker takes plain bitcode for full LTO. */
export function ltoOf(words: readonly string[]): Lto {
  if (words.includes('-flto=thin')) return 'thin';
  return words.includes('-emit-llvm-bc') || words.includes('-flto=full') ? 'full' : 'none';
}
