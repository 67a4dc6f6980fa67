import path from 'node:path';
import { execa } from 'execa';

/** Tests and benchmarks run from the checkout's root. */
export const CLI = path.resolve('dist/whittle.cjs');

interface CliOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

/** Runs the built `whittle`. Await it for `exitCode`, `stdout` and `stderr`; a failure does not throw. */
export function whittle(args: string[], options: CliOptions = {}) {
  return execa(process.execPath, [CLI, ...args], { ...options, reject: false });
}

/** The stdout of a `whittle` that must succeed. */
export async function whittleOk(args: string[], options: CliOptions = {}): Promise<string> {
  const { failed, stdout, stderr } = await whittle(args, options);
  if (failed) throw new Error(`whittle ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}
