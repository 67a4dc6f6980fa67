import { UserError } from '../../shared/errors';
import { shellWords } from '../../shared/shell-words';
import { attempt, type ProcessOptions, type ProcessOutcome } from '../compiler/subprocess';

export interface DriverPlan {
  /** The arguments of each `clang -cc1` that the driver would run. Each ends with `-x LANGUAGE INPUT`. */
  jobs: string[][];
  errors: string[];
}

/** Asks clang's driver what it would do with `args`. Nothing is compiled or written. */
export async function planJobs(
  clang: string,
  args: readonly string[],
  options: ProcessOptions = {},
): Promise<DriverPlan> {
  const outcome = await attempt(clang, ['-###', ...args, '-fno-color-diagnostics'], { timeoutSeconds: 60, ...options });
  options.signal?.throwIfAborted();
  const lines = outcome.stderr.split('\n');
  const jobs = jobsPrinted(outcome.stderr)
    .filter((job) => job[1] === '-cc1')
    .map((job) => job.slice(1));
  const errors = lines.flatMap((line) => /^(?:\S+: )?error: (.*)/.exec(line)?.[1] ?? []);
  return { jobs, errors: errors.length === 0 && outcome.failure ? [firstError(outcome)] : errors };
}

/** The commands in what `-###` prints, each with its program. An argument may hold a line break. */
export function jobsPrinted(stderr: string): string[][] {
  return (stderr.match(/^(?: "[^"\\]*(?:\\[^][^"\\]*)*")+$/gm) ?? []).map(shellWords);
}

/** The `-cc1` form of the flags that the driver takes to compile bitcode. */
export async function cc1Flags(clang: string, flags: readonly string[]): Promise<string[]> {
  const { jobs, errors } = await planJobs(clang, [...flags, '-c', '-fno-lto', '-x', 'ir', '/dev/null']);
  if (errors.length > 0 || jobs.length === 0) throw new UserError(`clang refuses the flags: ${errors.join('; ')}`);
  return jobs[0].slice(0, -3);
}

/** The line of a failed program's stderr that best says why. */
export function firstError({ stderr, failure }: ProcessOutcome): string {
  return /^.*\berror: .*/im.exec(stderr)?.[0].slice(0, 500) ?? `it ${failure}`;
}
