import { statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { messageOf, UserError } from '../../../shared/errors';
import { expandResponseFiles } from '../../compiler/response-files';
import { run } from '../../compiler/subprocess';
import { explainWriting } from '../../files';
import { flagName, valueOf, withoutFlags } from '../flags';
import { isRecorded } from '../recording';
import { buildFolderOf, isProbe, isWithin } from './build-folder';
import { askDriver, type DriverAnswer, linkJobAmong, makesObject } from './driver-jobs';
import type { Temporary } from './link-inputs';
import { readLinkJob, recordLink } from './record-link';
import { recordModule } from './record-module';
import type { Session } from './session';
import { requireRecordable } from './store';

/** These split a compile into steps that make the same code. */
const IN_STEPS = /^(--?save-temps|-fembed-bitcode)(=|$)/;
/** What a job would write over in the build, were it run again. */
const SIDE_OUTPUTS = [
  '-dependency-file',
  '-split-dwarf-output',
  '-serialize-diagnostic-file',
  '-opt-record-file',
  '-stack-usage-file',
];

export interface BuildCommand {
  corpus: string;
  /** clang, a wrapper of it such as ccache, or a linker. */
  program: string;
  args: readonly string[];
  directory: string;
  signal?: AbortSignal;
}

/** Adds what a command has just built to a corpus. Gives a sentence for each thing that it had to leave out. */
export async function recordCommand(command: BuildCommand): Promise<string[]> {
  const { directory, signal } = command;
  const root = path.resolve(directory, command.corpus);
  const words = expandResponseFiles(command.args, directory);
  const files = words.filter((word) => !word.startsWith('-')).map((word) => path.resolve(directory, word));
  if ([`${directory}/`, ...files].some(isProbe) || words.includes('-###')) return [];

  const notes: string[] = [];
  async function orNote<T>(what: string, record: () => Promise<T>): Promise<T | undefined> {
    try {
      return await record();
    } catch (error) {
      signal?.throwIfAborted();
      notes.push(`${what} was not recorded: ${messageOf(explainWriting(error, root)).replace(/\.$/, '')}.`);
      return undefined;
    }
  }

  await orNote(valueOf(words, '-o') ?? `A command of ${command.program}`, async () => {
    requireRecordable(root);
    const scratch = await mkdtemp(path.join(os.tmpdir(), 'whittle-record-'));
    try {
      const session = { root, directory, buildFolder: buildFolderOf(directory), scratch, signal };
      const isNew = !isRecorded(root);
      await recordJobs(await jobsOf(command, session), session, orNote);
      if (isNew && isRecorded(root) && !path.isAbsolute(command.corpus) && session.buildFolder !== directory) {
        notes.push(
          `A corpus was started in ${root}. This build runs commands in several folders, so give --record a whole path.`,
        );
      }
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });
  return notes;
}

async function jobsOf({ program, args }: BuildCommand, session: Session): Promise<DriverAnswer> {
  const kept = args.filter((word, at) => !IN_STEPS.test(word) || args[at - 1] === '-Xclang');
  const answer = await askDriver(program, kept, session);
  if (answer.fault) throw new UserError(answer.fault);
  return answer;
}

async function recordJobs(
  { jobs, toolchain }: DriverAnswer,
  session: Session,
  orNote: <T>(what: string, record: () => Promise<T>) => Promise<T | undefined>,
): Promise<void> {
  const { directory, scratch, signal } = session;
  const isBuilt = (file: string): boolean =>
    statSync(path.resolve(directory, file), { throwIfNoEntry: false })?.isFile() ?? false;
  const linkJob = linkJobAmong(jobs);
  const link = linkJob && readLinkJob(linkJob, directory);
  const onlyAsks =
    link?.args.some(({ option }) => option === 'version' || option === 'help') ||
    link?.args.every(({ option }) => option);
  if (link && (onlyAsks || !isBuilt(link.output))) return;

  const sources = new Map<string, string>();
  const temporaries = new Map<string, Temporary>();
  for (const job of jobs.filter((other) => other !== linkJob)) {
    const [input, output] = [job[job.length - 1], valueOf(job, '-o')];
    if (output === undefined) continue;
    const source = sources.get(input) ?? input;
    sources.set(output, source);
    const isTemporary = isWithin(scratch, output);
    if (!isTemporary && !isBuilt(output)) continue;

    const isLinked = link?.args.some(({ value }) => value === output);
    const content = await orNote(source, async () => {
      if (job[1] === '-cc1' && job.includes('-S') && isTemporary)
        throw new UserError('another program assembles it. Compile with -fintegrated-as');
      if (!makesObject(job) || (isTemporary && !isLinked)) return undefined;
      const origin = { source, output: isTemporary ? link!.output : output, sources: jobs.filter(makesObject).length };
      return recordModule(job, origin, session);
    });
    if (!isTemporary) continue;
    temporaries.set(output, { place: `.objects/${temporaries.size}/${path.parse(source).name}.o`, content });
    // The driver has removed what it made on the way.
    if (!content)
      await run(
        job[0],
        withoutFlags(job.slice(1), (word) => SIDE_OUTPUTS.includes(flagName(word))),
        { cwd: directory, signal },
      );
  }
  if (link) await orNote(link.output, () => recordLink(link, toolchain, temporaries, session));
}
