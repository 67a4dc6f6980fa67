// Runs in a worker thread, whose scratch folder lets the watchdog end the workload with the run.
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { ProgramWorkload } from '../../../shared/profile';
import { PROGRAM_PLACEHOLDER } from '../../../shared/recipe-words';
import { attempt } from '../../compiler/subprocess';
import { hash } from '../../file-identity';
import type { Task } from '../../rollouts/task';
import { watched } from '../../rollouts/workspace';

export interface WorkloadJob {
  workload: ProgramWorkload;
  /** Its libraries lie beside it. */
  executable: string;
  env?: Record<string, string>;
  /** With it, the instructions are counted. */
  valgrind?: string;
}

export interface WorkloadRun {
  /** A hash of all that it printed on stdout. */
  output: string;
  seconds: number;
  /** By symbol, the system's libraries included. */
  counts?: Map<string, number>;
}

export interface WorkloadFailure {
  /** Follows "The workload". */
  reason: string;
  stderr: string;
}

const STDERR_KEPT = 2000;

async function runWorkload(job: WorkloadJob, scratch: string): Promise<WorkloadRun | WorkloadFailure> {
  const { workload, executable, valgrind } = job;
  const [folder, own] = [path.join(scratch, 'workload'), path.dirname(executable)];
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const counting = valgrind ? [valgrind, ...COUNTING, `--cachegrind-out-file=${folder}/counts.%p`] : [];
  const command = workload.command.map((word) => word.replaceAll(PROGRAM_PLACEHOLDER, () => executable));
  const [program, ...args] = [...counting, ...command];
  const env = { ...job.env, LD_LIBRARY_PATH: [own, process.env.LD_LIBRARY_PATH ?? []].flat().join(':') };

  const stdoutTo = openSync(path.join(folder, 'output'), 'w');
  const startedAt = performance.now();
  const { failure, stderr } = await watched(scratch, (watch) =>
    attempt(program, args, {
      ...watch,
      cwd: workload.directory,
      env,
      stdoutTo,
      timeoutSeconds: workload.timeoutSeconds,
    }),
  ).finally(() => closeSync(stdoutTo));
  if (failure) return { reason: failure, stderr: stderr.slice(-STDERR_KEPT) };
  return {
    // Each build lies in a folder of its own, and a program may print its own path.
    output: hash(
      readFileSync(path.join(folder, 'output'), 'latin1').replaceAll(Buffer.from(own).toString('latin1'), ''),
    ),
    seconds: (performance.now() - startedAt) / 1000,
    counts: valgrind ? countsIn(folder, executable) : undefined,
  };
}

const COUNTING = ['--tool=cachegrind', '--cache-sim=no', '--demangle=no', '--trace-children=yes', '--quiet'];

/** A workload may be a script, so only the processes of the program itself count. */
function countsIn(folder: string, executable: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const file of readdirSync(folder).filter((name) => name.startsWith('counts.'))) {
    const lines = readFileSync(path.join(folder, file), 'utf8').split('\n');
    if (!lines.some((line) => line.startsWith(`cmd: ${executable}`))) continue;
    let symbol = '';
    for (const line of lines) {
      if (line.startsWith('fn=')) symbol = line.slice('fn='.length);
      else if (/^\d/.test(line)) counts.set(symbol, (counts.get(symbol) ?? 0) + Number(line.split(' ')[1]));
    }
  }
  return counts;
}

export const workloadTask: Task<WorkloadJob, WorkloadRun | WorkloadFailure> = { name: 'workload', run: runWorkload };
