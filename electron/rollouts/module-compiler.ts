import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { messageOf, UserError } from '../../shared/errors';
import { modelFlags } from '../../shared/problems/registry';
import { shellQuote } from '../../shared/shell-quote';
import { sum } from '../../shared/statistics';
import { AdvisorChannel } from '../compiler/advisor-channel';
import { type Advisor, encodeReplies } from '../compiler/advisor-protocol';
import { readObject } from '../compiler/objects/read-object';
import { splitRemarks } from '../compiler/remarks';
import { attempt, memoryLimiter, type ProcessOptions } from '../compiler/subprocess';
import type { Policy } from '../policy/policy';
import type { CompilerTeacher, HeuristicFeed } from './problem';
import { problems } from '../problems/registry';
import { sharedFlags } from './batches';
import type { Compiled, RolloutFailure, RolloutJob } from './job';
import { OptimizedModules } from './optimized-modules';
import { PID_FILE } from './reaper';
import { TrajectoryRecorder } from './trajectory-recorder';

const STDERR_KEPT = 20_000;
/** Zeros after a reproducer's replies, so that a clang that gets further never reads an EOF. */
const REPLY_PADDING_BYTES = 1 << 23;
const LACKS_TFLITE = /Unknown command line argument '-[\w-]*model[\w-]*=/;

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
  private readonly feeds = new Map<string, Promise<HeuristicFeed>>();
  private readonly optimized: OptimizedModules;

  constructor(private readonly scratch: string) {
    this.optimized = new OptimizedModules(scratch, async (job, args) => !(await this.runClang(job, args)).failure);
  }

  /** Without an advisor, a plain compile. Throws a `CompileFailure` when clang fails. */
  async compile(job: RolloutJob, advisor?: Advisor, extraFlags: string[] = []): Promise<Compiled> {
    const problem = problems[job.problem];
    const objectFile = job.keepObjectAt ?? path.join(this.scratch, 'module.o');
    const remarksFile = path.join(this.scratch, 'remarks.yaml');
    const traces = advisor && job.trace;
    const remarkFlags = ['-opt-record-file', remarksFile, '-opt-record-passes', problem.remarksPass, '-opt-record-format', 'yaml'];
    const flags = [...job.module.flags, ...extraFlags, ...(job.unlimited ? problem.growthLimit?.liftingFlags ?? [] : [])];
    const input = ['-x', 'ir', job.module.bitcode];
    const quickInput = job.codegenOnly ? await this.optimized.inputFor(job) : undefined;
    // A command that writes nothing must not be given the last module's results.
    for (const file of [objectFile, remarksFile]) rmSync(file, { force: true });
    this.compiles++;
    const args = [...flags, ...quickInput ?? input, '-o', objectFile, ...(traces || problem.functionCosts ? remarkFlags : [])];
    const startedAt = performance.now();
    const { failure, stderr, recorder } = await this.runClang(job, args, advisor);
    const trajectory = recorder.finish();
    const seconds = job.codegenOnly ? undefined : (performance.now() - startedAt) / 1000;
    try {
      if (failure) throw new Error(`clang ${failure}`);
      const remarks = existsSync(remarksFile) ? splitRemarks(readFileSync(remarksFile)) : [];
      if (problem.sitesOf) trajectory.sites = traces ? problem.sitesOf(remarks, trajectory) : undefined;
      if (problem.growthLimit?.wasReached(remarks)) trajectory.cutShort = true;
      const object = readObject(readFileSync(objectFile));
      const functionCosts = problem.functionCosts?.(remarks);
      if (!functionCosts) return { object, trajectory, cost: object.text };
      return { object, trajectory, cost: sum(functionCosts.values()), functionCosts, seconds };
    } catch (error) {
      const replay = advisor ? problem.advisorFlags(saveReplies(job, trajectory.actions)) : [];
      const command = [...memoryLimiter(job.memoryLimitMb), job.compiler.path, ...flags, ...input, '-o', 'module.o', ...replay];
      throw new CompileFailure({ reason: messageOf(error), stderr: stderr.slice(0, STDERR_KEPT), reproducer: shellQuote(command) });
    }
  }

  /**
   * Compiles a batch of inlining jobs in one clang, which writes each object beside its input. Undefined if anything
   * goes wrong, since only a compile of its own tells which module is to blame.
   */
  async compileInTurn(jobs: RolloutJob[], advisor?: Advisor): Promise<Compiled[] | undefined> {
    const flags = jobs.length > 1 ? sharedFlags(jobs[0].module) : undefined;
    if (!flags) return undefined;
    const bases = jobs.map((_, index) => path.join(this.scratch, `batched-${index}`));
    const inputs = bases.map((base) => `${base}.bc`);
    try {
      jobs.forEach(({ module }, index) => symlinkSync(path.resolve(module.bitcode), inputs[index]));
      const { failure, recorder } = await this.runClang(jobs[0], [...flags, '-x', 'ir', ...inputs], advisor);
      const trajectories = advisor ? recorder.finishEach() : jobs.map(() => recorder.finish());
      if (failure || trajectories.length !== jobs.length) return undefined;
      return bases.map((base, index) => {
        const object = readObject(readFileSync(`${base}.o`));
        return { object, trajectory: { ...trajectories[index], sites: undefined }, cost: object.text };
      });
    } catch {
      return undefined;
    } finally {
      for (const file of [...inputs, ...bases.map((base) => `${base}.o`)]) rmSync(file, { force: true });
    }
  }

  /** For a clang built with TFLite: it loads the policy's folder and decides by itself, so the trajectory is empty. */
  async compileWithModel(job: RolloutJob, policy: Policy): Promise<Compiled> {
    const { writePolicyFolder } = await import('../policy/tflite/policy-folder');
    const folder = path.join(this.scratch, 'policy');
    await writePolicyFolder(folder, policy);
    try {
      return await this.compile(job, undefined, modelFlags(job.problem, folder));
    } catch (error) {
      if (!(error instanceof CompileFailure)) throw error;
      const { failure } = error;
      if (LACKS_TFLITE.test(failure.stderr)) {
        throw new UserError(`${job.compiler.path} was built without TFLite, which the development mode needs. `
          + `Use the interactive mode, or name a clang built with it.\n${failure.stderr}`);
      }
      const kept = reproducerPath(job, policy.network.weights);
      await writePolicyFolder(kept, policy);
      const [lost, found] = [folder, kept].map((model) => shellQuote(modelFlags(job.problem, model)));
      throw new CompileFailure({ ...failure, reproducer: failure.reproducer.replace(lost, () => found) });
    }
  }

  heuristicFeed(job: RolloutJob, teacher: CompilerTeacher): Promise<HeuristicFeed> {
    const key = `${job.problem} ${job.compiler.identity}`;
    const feed = this.feeds.get(key) ?? teacher.discover(async (input, flags) => {
      const args = ['-cc1', '-Oz', '-emit-llvm', '-x', 'ir', '-', '-o', '/dev/null', ...flags];
      const { failure, stderr, recorder } = await this.runClang(job, args, () => () => 0, input);
      if (failure) throw new UserError(`${job.compiler.path} ${failure} when asked for LLVM's own choices. Run "whittle doctor".\n${stderr}`);
      return recorder.finish();
    });
    this.feeds.set(key, feed);
    return feed;
  }

  private async runClang(
    job: RolloutJob, args: string[], advisor?: Advisor, input?: string,
  ): Promise<{ failure?: string; stderr: string; recorder: TrajectoryRecorder }> {
    const pidFile = path.join(this.scratch, PID_FILE);
    const { timeoutSeconds, memoryLimitMb } = job;
    const onSpawn = (pid: number): void => writeFileSync(pidFile, String(pid));
    const options: ProcessOptions = { input, timeoutSeconds, memoryLimitMb, ownGroup: true, onSpawn };
    const recorder = new TrajectoryRecorder();
    try {
      if (!advisor) return { ...await attempt(job.compiler.path, args, options), recorder };
      const channel = await (this.channel ??= AdvisorChannel.create(this.scratch));
      const advised = [...args, ...problems[job.problem].advisorFlags(channel.base)];
      return { ...await channel.serve(recorder.around(advisor), job.compiler.path, advised, options), recorder };
    } finally {
      rmSync(pidFile, { force: true });
    }
  }
}

/** clang also reads replies from a regular file, so a failure replays with no host. Returns the channel's base. */
function saveReplies(job: RolloutJob, actions: Float32Array): string {
  const base = reproducerPath(job, actions);
  const replies = encodeReplies(problems[job.problem].decision, actions);
  mkdirSync(job.reproducerFolder, { recursive: true });
  writeFileSync(`${base}.in`, replies);
  truncateSync(`${base}.in`, replies.length + REPLY_PADDING_BYTES);
  return base;
}

function reproducerPath({ module, reproducerFolder }: RolloutJob, cause: Float32Array): string {
  return path.join(reproducerFolder, createHash('sha256').update(module.bitcode).update(cause).digest('hex').slice(0, 16));
}
