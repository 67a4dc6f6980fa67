import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { messageOf, UserError } from '../../shared/errors';
import { channelFlags, growthFlags } from '../../shared/problems/registry';
import { sum } from '../../shared/statistics';
import type { Advisor } from '../compiler/advisor-protocol';
import { readObject } from '../compiler/objects/read-object';
import { remarkFlags, splitRemarks } from '../compiler/remarks';
import type { Model } from '../policy/model';
import { type Compiled, isUnlimited, type RolloutJob } from './job';
import { costReaderOf, type Problem, type Trajectory } from './problem';
import { CompileFailure, reproducerPath, writeReplies } from './reproducer';
import type { Workspace } from './workspace';

/** Compiles the module of one job, and measures what comes out. */
export class ModuleCompiler {
  readonly problem: Problem;
  readonly objectFile: string;

  constructor(
    readonly job: RolloutJob,
    readonly workspace: Workspace,
  ) {
    this.problem = workspace.problems[job.problem];
    this.objectFile = job.keepObjectAt ?? path.join(workspace.scratch, 'module.o');
  }

  /** Without a model, a plain compile. Throws a `CompileFailure` when clang fails. */
  async compile(model?: Model | Advisor, extraFlags: string[] = []): Promise<Compiled> {
    const { job, problem, workspace, objectFile } = this;
    const remarksFile = path.join(workspace.scratch, 'remarks.yaml');
    const { remarksPass, functionCosts: costsIn } = costReaderOf(problem, job.module.flags);
    const traces = model && job.trace;
    const flags = [...job.module.flags, ...extraFlags, ...growthFlags(job.problem, isUnlimited(job))];
    const input = ['-x', 'ir', job.module.bitcode];
    const quickInput = job.codegenOnly ? await workspace.optimized.inputFor(job) : undefined;
    // A command that writes nothing must not be given the last module's results.
    for (const file of [objectFile, remarksFile]) rmSync(file, { force: true });
    workspace.compiles++;
    const args = [
      ...flags,
      ...(quickInput ?? input),
      '-o',
      objectFile,
      ...(traces || costsIn ? remarkFlags(remarksPass, remarksFile) : []),
    ];
    const startedAt = performance.now();
    const { failure, stderr, recorder } = await workspace.runClang(job, args, model);
    const trajectory = recorder.finish();
    const seconds = job.codegenOnly ? undefined : (performance.now() - startedAt) / 1000;
    try {
      if (failure) throw new Error(`clang ${failure}`);
      const remarks = existsSync(remarksFile) ? splitRemarks(readFileSync(remarksFile)) : [];
      if (problem.sitesOf) trajectory.sites = traces ? problem.sitesOf(remarks, trajectory) : undefined;
      if (problem.wasCutShort?.(remarks)) trajectory.cutShort = true;
      const object = readObject(readFileSync(objectFile));
      const functionCosts = costsIn?.(remarks);
      if (!functionCosts) return { object, trajectory, cost: object.text };
      return { object, trajectory, cost: sum(functionCosts.values()), functionCosts, seconds };
    } catch (error) {
      const replay = model
        ? channelFlags(job.problem, writeReplies(reproducerPath(job, trajectory.actions), problem, trajectory.actions))
        : [];
      throw CompileFailure.of(job, messageOf(error), stderr, [...flags, ...input, '-o', 'module.o', ...replay]);
    }
  }

  /** The questions that the job's compiler asks about some IR text, all answered with 0. */
  async ask(ir: string, flags: string[]): Promise<Trajectory> {
    const args = ['-cc1', '-Oz', '-emit-llvm', '-x', 'ir', '-', '-o', '/dev/null', ...flags];
    const { failure, stderr, recorder } = await this.workspace.runClang(this.job, args, { bind: () => () => 0 }, ir);
    if (failure)
      throw new UserError(
        `${this.job.compiler.path} ${failure} when asked for LLVM's own choices. Run "whittle doctor".\n${stderr}`,
      );
    return recorder.finish();
  }
}
