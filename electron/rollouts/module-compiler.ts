import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { messageOf, UserError } from '../../shared/errors';
import { shellQuote } from '../../shared/shell-quote';
import { AdvisorChannel } from '../compiler/advisor-channel';
import { type Advisor, encodeReplies } from '../compiler/advisor-protocol';
import { readObject } from '../compiler/objects/read-object';
import { attempt, memoryLimiter, type ProcessOptions } from '../compiler/subprocess';
import type { Teacher, Trajectory } from '../problems/problem';
import { problems } from '../problems/problems';
import type { Compiled, RolloutFailure, RolloutJob } from './job';
import { PID_FILE } from './reaper';
import { TrajectoryRecorder } from './trajectory-recorder';

const STDERR_KEPT = 20_000;
/** Zeros after a reproducer's replies, so that a clang that gets further never reads an EOF. */
const REPLY_PADDING_BYTES = 1 << 23;

/** A crash or hang of clang. It costs one rollout. */
export class CompileFailure extends Error {
  constructor(readonly failure: Omit<RolloutFailure, 'ok' | 'compiles'>) {
    super(failure.reason);
  }
}

/** Compiles one module at a time in a scratch folder of its own. */
export class ModuleCompiler {
  /** Modules compiled so far, failures included. */
  compiles = 0;
  private channel?: Promise<AdvisorChannel>;
  private readonly teachers = new Map<string, Promise<Teacher>>();

  constructor(private readonly scratch: string) {}

  /** Without an advisor, a plain compile. Throws a `CompileFailure` when clang fails. */
  async compile(job: RolloutJob, advisor?: Advisor, extraFlags: string[] = []): Promise<Compiled> {
    const problem = problems[job.problem];
    const objectFile = job.keepObjectAt ?? path.join(this.scratch, 'module.o');
    const traceFile = advisor && job.trace ? path.join(this.scratch, 'remarks.yaml') : undefined;
    const flags = [...job.module.flags, ...extraFlags, '-x', 'ir', job.module.bitcode];
    // A command that writes nothing must not be given the last module's size.
    rmSync(objectFile, { force: true });
    this.compiles++;
    const args = [...flags, '-o', objectFile, ...(traceFile ? problem.traceFlags(traceFile) : [])];
    const { failure, stderr, trajectory } = await this.runClang(job, args, advisor);
    try {
      if (failure) throw new Error(`clang ${failure}`);
      if (traceFile) trajectory.sites = problem.sitesOf(readFileSync(traceFile, 'utf8'), trajectory);
      return { object: readObject(readFileSync(objectFile)), trajectory };
    } catch (error) {
      const replay = advisor ? problem.advisorFlags(saveReplies(job, trajectory.actions)) : [];
      const reproducer = shellQuote([...memoryLimiter(job.memoryLimitMb), job.compiler.path, ...flags, '-o', 'module.o', ...replay]);
      throw new CompileFailure({ reason: messageOf(error), stderr: stderr.slice(0, STDERR_KEPT), reproducer });
    }
  }

  teacher(job: RolloutJob): Promise<Teacher> {
    const key = `${job.problem} ${job.compiler.identity}`;
    const teacher = this.teachers.get(key) ?? problems[job.problem].teacher(async (input, flags) => {
      const args = ['-cc1', '-Oz', '-emit-llvm', '-x', 'ir', '-', '-o', '/dev/null', ...flags];
      const { failure, stderr, trajectory } = await this.runClang(job, args, () => () => 0, input);
      if (failure) throw new UserError(`${job.compiler.path} ${failure} when asked for LLVM's own choices. Run "whittle doctor".\n${stderr}`);
      return trajectory;
    });
    this.teachers.set(key, teacher);
    return teacher;
  }

  private async runClang(
    job: RolloutJob, args: string[], advisor?: Advisor, input?: string,
  ): Promise<{ failure?: string; stderr: string; trajectory: Trajectory }> {
    const pidFile = path.join(this.scratch, PID_FILE);
    const { timeoutSeconds, memoryLimitMb } = job;
    const onSpawn = (pid: number): void => writeFileSync(pidFile, String(pid));
    const options: ProcessOptions = { input, timeoutSeconds, memoryLimitMb, ownGroup: true, onSpawn };
    const recorder = new TrajectoryRecorder();
    try {
      if (!advisor) return { ...await attempt(job.compiler.path, args, options), trajectory: recorder.finish() };
      const channel = await (this.channel ??= AdvisorChannel.create(this.scratch));
      const advised = [...args, ...problems[job.problem].advisorFlags(channel.base)];
      return { ...await channel.serve(recorder.around(advisor), job.compiler.path, advised, options), trajectory: recorder.finish() };
    } finally {
      rmSync(pidFile, { force: true });
    }
  }
}

/** clang also reads replies from a regular file, so a failure replays with no host. Returns the channel's base. */
function saveReplies({ problem, module, reproducerFolder }: RolloutJob, actions: Uint8Array): string {
  const base = path.join(reproducerFolder, createHash('sha256').update(module.bitcode).update(actions).digest('hex').slice(0, 16));
  const replies = encodeReplies(problems[problem].decision, actions);
  mkdirSync(reproducerFolder, { recursive: true });
  writeFileSync(`${base}.in`, replies);
  truncateSync(`${base}.in`, replies.length + REPLY_PADDING_BYTES);
  return base;
}
