import type { Agent } from '../policy/agent/agent';
import { isPlanFolder } from '../policy/plan/plan';
import { compileWithPolicy } from './advised-compile';
import { isCcache, isUnderCcache, preprocessForCcache, refuseCaching, withPolicyNamed } from './ccache';
import { type Exit, runCompiler } from './compiler-process';
import { decidingFiles } from './deciding-file';
import { readInvocation, withCompileFlags } from './invocation';
import { note } from './notes';
import { onPath } from './program-file';
import { withScratch } from './scratch';
import { tunedFor, withProfile } from './tuned';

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
  if (!isFolder) refuseCaching('the policy command');
  const isCached = isFolder && isUnderCcache();
  if (isCached && given.includes('-E')) return preprocessForCcache(named, compiler, given);
  let args = isFolder && isCcache(compiler) ? await withPolicyNamed(given, named) : given;
  // In its depend mode, ccache reads the dependency file and does not preprocess.
  if (isCached && readInvocation(given, compiler).listsDependencies)
    args = withCompileFlags(args, [`-fdepfile-entry=${onPath(compiler) ?? compiler}`]);
  if (isFolder && isPlanFolder(named)) return (await import('./launch-plan')).launchWithPlan(named, compiler, args);
  const invocation = readInvocation(given, compiler);
  if (!invocation.mayDecide) return runCompiler(compiler, args);

  const policy = isFolder ? await (await import('../policy/decider')).loadModel(named) : named;
  if (isFolder && invocation.listsDependencies)
    args = withCompileFlags(
      args,
      decidingFiles(named).map((file) => `-fdepfile-entry=${file}`),
    );
  const isTuned = isFolder && 'choices' in policy && policy.choices;
  if (isTuned) args = withProfile(args, named);
  const way = isTuned ? tunedFor(policy, invocation) : policy;
  if (!way) return runCompiler(compiler, args);
  if (guarded) return (await import('./guard')).compileGuarded(way, compiler, args, invocation);
  if (invocation.lto) note(LTO_WARNING);
  const [answering, command] = 'estimate' in way ? [way.policy, withCompileFlags(args, way.flags)] : [way, args];
  if (!answering) return runCompiler(compiler, command);
  return withScratch((scratch) => compileWithPolicy(answering, compiler, command, scratch));
}
