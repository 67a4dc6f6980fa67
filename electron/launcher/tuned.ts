// A policy that is tuned on a profiled program knows each of its modules, and leaves the rest to LLVM.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expandResponseFiles } from '../compiler/response-files';
import { optionFlags, policyOfChoice, PROFILE_FILE } from '../policy/choices';
import { moduleFor } from '../policy/plan/matching';
import type { Policy } from '../policy/policy';
import { type Invocation, withQuietFlags } from './invocation';
import { note } from './notes';

/** How one source is to be compiled. */
export interface Tuned {
  problem: Policy['problem'];
  /** Absent where LLVM's own advisor answers. */
  policy?: Policy;
  /** For `-cc1`. */
  flags: string[];
  /** See `ModuleChoice`. */
  estimate: number;
}

const OWN_PROFILE = /^-f(no-)?(cs-)?profile-(instr-|sample-|instrument-)?(use|generate)|^-fauto-profile/;

/** The choices hold only for the code that their profile gives. A command that has a profile of its own keeps it. */
export function withProfile(args: string[], folder: string): string[] {
  const profile = path.resolve(folder, PROFILE_FILE);
  const needsOne = existsSync(profile) && !expandResponseFiles(args).some((word) => OWN_PROFILE.test(word));
  // A function that has changed since gets a warning, which must not fail a build that never asked for the profile.
  return needsOne ? withQuietFlags(args, [`-fprofile-use=${profile}`, '-Wno-error=backend-plugin']) : args;
}

/** Undefined where the command is left to LLVM. */
export function tunedFor(policy: Policy, { sources, outputs }: Invocation): Tuned | undefined {
  const known = policy.choices!.map((choice) => ({ ...choice, source: choice.source! }));
  const choices = sources.flatMap(
    (source) => moduleFor(known, path.resolve(source), path.resolve(outputs?.[0] ?? '')) ?? [],
  );
  if (choices.length === 0) return undefined;
  if (sources.length > 1)
    return void note('compiled without the policy, because each source has its own choice. Compile them one by one.');
  const [choice] = choices;
  return {
    problem: policy.problem,
    policy: policyOfChoice(policy, choice),
    flags: optionFlags(choice.options),
    estimate: choice.estimate!,
  };
}
