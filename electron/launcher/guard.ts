import { lstatSync, readFileSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { measureOfPolicy } from '../../shared/measure';
import type { Decider } from '../policy/decider';
import { problems } from '../problems/registry';
import { compileWithPolicy } from './advised-compile';
import { type Exit, runCompiler } from './compiler-process';
import { type Invocation, withCompileFlags } from './invocation';
import { type Judge, judgeOf, type Side } from './judges';
import { note, notePlain } from './notes';
import { restore, type SavedOutput, watchOutputs } from './saved-outputs';
import { ScratchError, withScratch } from './scratch';

const UNMEASURED = 'the guard cannot measure the output of this command';
/** Any other signal means that someone wants the build to stop. */
const CRASHES = ['SIGSEGV', 'SIGABRT', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGTRAP'];

/** Runs the command with and without the policy, and keeps the policy's output only where it is shown to be no worse. */
export async function compileGuarded(
  policy: Decider,
  compiler: string,
  args: string[],
  invocation: Invocation,
): Promise<Exit> {
  const compilePlainly = (cause: string): Promise<Exit> => {
    notePlain(cause);
    return runCompiler(compiler, args);
  };
  // Configure scripts probe the compiler so, and may take any message for a refusal.
  if (invocation.outputs?.[0] === '/dev/null') return runCompiler(compiler, args);
  const obstacle = obstacleTo(policy, invocation);
  if (obstacle) return compilePlainly(obstacle);
  try {
    return await withScratch((scratch) => compileBothWays(policy, compiler, args, invocation, scratch));
  } catch (error) {
    if (error instanceof ScratchError) return compilePlainly(error.reason);
    throw error;
  }
}

function obstacleTo(policy: Decider, { lto, outputs, sources }: Invocation): string | undefined {
  const measure = measureOfPolicy(policy);
  if (lto) return 'with -flto the code is made in the linker, where the guard cannot judge it';
  if (measure === 'command') return 'it was trained for a reward command, which cannot judge one file';
  if (problems[policy.problem].functionCosts && sources.length > 1)
    return `the guard can measure the ${measure} of only one source in a command`;
  if (!outputs?.every((file) => isFileOrAbsent(file, lstatSync))) return UNMEASURED;
  return sources.every((file) => isFileOrAbsent(file, statSync)) ? undefined : 'a source cannot be read twice';
}

function isFileOrAbsent(file: string, stat: typeof statSync): boolean {
  try {
    return stat(file, { throwIfNoEntry: false })?.isFile() ?? true;
  } catch {
    return false;
  }
}

/**
 * Both compiles write to the command's own paths, so that the names in dependency files and debug info are right.
 * The plain one comes second, so whatever goes wrong with the policy's, the build is left as clang alone would leave it.
 */
async function compileBothWays(
  policy: Decider,
  compiler: string,
  args: string[],
  invocation: Invocation,
  scratch: string,
): Promise<Exit> {
  const judge = judgeOf(measureOfPolicy(policy), problems[policy.problem], scratch, invocation.links);
  const input = invocation.sources.includes('-') ? await buffer(process.stdin) : undefined;
  const compile = (side: Side, quiet: boolean, flags: string[] = []): Promise<Exit> => {
    const command = withCompileFlags(args, flags);
    return side === 'plain'
      ? runCompiler(compiler, command, { input, quiet })
      : compileWithPolicy(policy, compiler, command, scratch, { input, quiet });
  };
  // When more than the saved files would tell the two compiles apart, both are trials, and the better is run again.
  const areTrials = invocation.reportsOnCode || judge.flags !== undefined;

  const takeOutputs = watchOutputs(invocation.outputs ?? [], invocation.companions);
  const advised = await compile('advised', true, judge.flags?.('advised'));
  const saved = takeOutputs();
  if (advised.signal && !CRASHES.includes(advised.signal)) return advised;

  const plain = await compile('plain', areTrials, judge.flags?.('plain'));
  if (plain.signal) return plain;
  if (advised.failure && !plain.failure)
    note(`compiled without the policy, because the compile failed with it (${advised.failure}).`);
  const kept = advised.failure || plain.failure ? [] : noWorse(saved, judge);
  if (areTrials) return compile(kept.length > 0 && kept.length === saved.length ? 'advised' : 'plain', false);
  kept.forEach(restore);
  return plain;
}

/** Those of the policy's outputs that are no worse than the plain ones, which now lie in their place. */
function noWorse(saved: SavedOutput[], judge: Judge): SavedOutput[] {
  try {
    if (saved.length > 0) return saved.filter(({ file, bytes }) => !judge.isWorse(bytes, readFileSync(file)));
  } catch {
    // A format that Whittle does not read, such as XCOFF.
  }
  notePlain(UNMEASURED);
  return [];
}
