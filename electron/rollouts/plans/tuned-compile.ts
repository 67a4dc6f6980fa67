import { closeSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { COMPILE_LOG_FLAGS, readCallLog, withoutRemarks } from '../../compiler/call-log';
import { isElf } from '../../compiler/objects/elf-file';
import { readObject } from '../../compiler/objects/read-object';
import { attempt } from '../../compiler/subprocess';
import { isPlanOption } from '../../policy/plan/options';
import { decisionCount, type Tuning } from '../../policy/plan/plan';
import { compileFlags, filesOf } from '../../policy/plan/tuning-flags';
import type { Compiled, RolloutJob } from '../job';
import { CompileFailure, reproducerPath } from '../reproducer';
import { TrajectoryRecorder } from '../trajectory-recorder';
import { watched, type Workspace } from '../workspace';

/** Compiles a module of a recorded program as a plan has it, and keeps the output for the link. */
export async function compileTuned(job: RolloutJob, tuning: Tuning, workspace: Workspace): Promise<Compiled> {
  // A job may come from another machine, and LLVM has options that load code.
  const stranger = tuning.options.find((word) => !isPlanOption(word));
  if (stranger) throw new UserError(`${stranger} is not an option of a plan.`);
  const output = path.join(workspace.scratch, 'module.o');
  // A build's own flags come after the plan's, as they do after a configuration file's.
  const [mode, ...own] = job.module.flags;
  const command = (stem: string): string[] => [
    mode,
    ...compileFlags(writeTuning(tuning, stem), stem),
    ...own,
    ...['-x', 'ir', job.module.bitcode],
  ];
  rmSync(output, { force: true });
  workspace.compiles++;
  const logged = [
    ...command(path.join(workspace.scratch, 'tuning')),
    ...(decisionCount(tuning) > 0 ? COMPILE_LOG_FLAGS : []),
  ];
  const log = path.join(workspace.scratch, 'remarks.txt');
  const { compiler, timeoutSeconds, memoryLimitMb } = job;
  const stderrTo = openSync(log, 'w');
  const { failure } = await watched(workspace.scratch, (watch) =>
    attempt(compiler.path, [...logged, '-o', output], { ...watch, stderrTo, timeoutSeconds, memoryLimitMb }),
  ).finally(() => closeSync(stderrTo));
  const stderr = readFileSync(log, 'utf8');
  if (failure) {
    const args = [...command(reproducerPath(job, JSON.stringify(tuning))), '-o', 'module.o'];
    throw CompileFailure.of(job, `clang ${failure}`, withoutRemarks(stderr), args);
  }
  const bytes = readFileSync(output);
  // Under LTO the output is bitcode, which has no size yet.
  const { text, functions } = isElf(bytes) ? readObject(bytes) : { text: 0, functions: new Map() };
  return {
    cost: text,
    object: { text, functions, own: [], shared: new Map() },
    trajectory: new TrajectoryRecorder().finish(),
    output: { bytes: new Uint8Array(bytes), calls: readCallLog(stderr) },
  };
}

/** Writes the files that a tuning's flags name, and gives it back. */
export function writeTuning(tuning: Tuning, stem: string): Tuning {
  mkdirSync(path.dirname(stem), { recursive: true });
  for (const [extension, text] of Object.entries(filesOf(tuning))) writeFileSync(`${stem}.${extension}`, text);
  return tuning;
}
