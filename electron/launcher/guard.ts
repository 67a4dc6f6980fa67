import { lstatSync, readFileSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { measureOfPolicy } from '../../shared/measure';
import { readObject } from '../compiler/objects/read-object';
import { isWorseObject } from '../evaluation/guard-rule';
import type { Decider } from '../policy/decider';
import { problems } from '../problems/registry';
import { compileWithPolicy } from './advised-compile';
import { watchAgreement } from './agreement';
import { type Exit, runCompiler, wasInterrupted } from './compiler-process';
import { type Compile, compileBest } from './guard-by-function';
import { type Invocation, withCompileFlags } from './invocation';
import { noteFailure, notePlain } from './notes';
import { restore, type SavedOutput, watchOutputs } from './saved-outputs';
import { ScratchError, withScratch } from './scratch';
import type { Tuned } from './tuned';

const UNMEASURED = 'the guard cannot measure the output of this command';

/** Runs the command with and without the policy, and keeps the policy's output only where it is shown to be no worse. */
export async function compileGuarded(
  policy: Decider | Tuned,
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

function obstacleTo(policy: Decider | Tuned, { lto, outputs, sources }: Invocation): string | undefined {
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
  policy: Decider | Tuned,
  compiler: string,
  args: string[],
  invocation: Invocation,
  scratch: string,
): Promise<Exit> {
  const problem = problems[policy.problem];
  const input = invocation.sources.includes('-') ? await buffer(process.stdin) : undefined;
  const watch = watchAgreement(problem, compiler, invocation, scratch);
  const compile: Compile = (answering, quiet, flags = []) => {
    const command = withCompileFlags(args, flags);
    return answering
      ? compileWithPolicy(answering, compiler, command, scratch, { input, quiet }, watch)
      : runCompiler(compiler, command, { input, quiet });
  };
  if ('estimate' in policy || problem.functionCosts) return compileBest(policy, problem, compile, scratch);
  // When more than the saved files would tell the two compiles apart, both are trials, and the better is run again.
  const areTrials = invocation.reportsOnCode;

  const takeOutputs = watchOutputs(invocation.outputs ?? [], invocation.companions);
  const advised = await compile(policy, true);
  if (!advised.failure && watch?.wasPlain()) return advised;
  const saved = takeOutputs();
  if (wasInterrupted(advised)) return advised;

  const plain = await compile(undefined, areTrials);
  if (plain.signal) return plain;
  if (advised.failure && !plain.failure) noteFailure(advised);
  const kept = advised.failure || plain.failure ? [] : noWorse(saved, measureOfPolicy(policy), invocation.links);
  if (areTrials) return compile(kept.length > 0 && kept.length === saved.length ? policy : undefined, false);
  kept.forEach(restore);
  return plain;
}

/** Those of the policy's outputs that are no worse than the plain ones, which now lie in their place. */
function noWorse(saved: SavedOutput[], measure: string, arePrograms: boolean): SavedOutput[] {
  const isWorse = ({ file, bytes }: SavedOutput): boolean => {
    const [advised, plain] = [bytes, readFileSync(file)].map(readObject);
    return arePrograms ? advised.text > plain.text : isWorseObject(measure, advised, plain);
  };
  try {
    if (saved.length > 0) return saved.filter((output) => !isWorse(output));
  } catch {
    // A format that Whittle does not read, such as XCOFF.
  }
  notePlain(UNMEASURED);
  return [];
}
