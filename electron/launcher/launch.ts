import type { Agent } from '../policy/agent/agent';
import { isPlanFolder } from '../policy/plan/plan';
import { compileWithPolicy } from './advised-compile';
import { knownToCcache } from './ccache';
import { type Exit, runCompiler } from './compiler-process';
import { decidingFile } from './deciding-file';
import { readInvocation, withCompileFlags } from './invocation';
import { note } from './notes';
import { withScratch } from './scratch';

export interface LaunchRequest {
  /** The folder of a policy or a plan, or else an agent. */
  policy: string | Agent;
  guarded: boolean;
  compiler: string;
  args: string[];
}

const LTO_WARNING =
  'with -flto the linker inlines again and allocates the registers, without the policy, ' +
  'so the policy misses its mark. Build without LTO, or measure the linked program.';

/** Runs one command of a build. What a command that passes through does not need is loaded later, to keep it quick. */
export async function launch({ policy: named, guarded, compiler, args: given }: LaunchRequest): Promise<Exit> {
  const isFolder = typeof named === 'string';
  const file = isFolder && decidingFile(named);
  let args = file ? knownToCcache(file, compiler, given) : given;
  if (isFolder && isPlanFolder(named)) return (await import('./launch-plan')).launchWithPlan(named, compiler, args);
  const invocation = readInvocation(given, compiler);
  if (!invocation.mayDecide) return runCompiler(compiler, args);

  const policy = isFolder ? await (await import('../policy/decider')).loadModel(named) : named;
  if (file && invocation.listsDependencies) args = withCompileFlags(args, [`-fdepfile-entry=${file}`]);
  if (guarded) return (await import('./guard')).compileGuarded(policy, compiler, args, invocation);
  if (invocation.lto) note(LTO_WARNING);
  return withScratch((scratch) => compileWithPolicy(policy, compiler, args, scratch));
}
