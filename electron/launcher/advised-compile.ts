import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { channelFlags, growthFlags } from '../../shared/problems/registry';
import { servePipes } from '../compiler/advisor-pipes';
import type { Advisor } from '../compiler/advisor-protocol';
import { isAgent } from '../policy/agent/agent';
import { AgentProcess } from '../policy/agent/agent-process';
import type { Decider } from '../policy/decider';
import { advisorOf, foreignModel, greedyModel } from '../policy/model';
import { isForeign } from '../policy/tflite/foreign-model';
import { vocabularyFlags } from '../policy/vocabulary';
import { AGENT_PID_FILE, PID_FILE } from '../rollouts/reaper';
import type { AgreementWatch } from './agreement';
import { isCcache, namesPolicy } from './ccache';
import { type Exit, type Launch, LENT_FOLDER, runCompiler } from './compiler-process';
import { readInvocation, withCompileFlags } from './invocation';
import { channelIn } from './scratch';

/** Runs the command with the policy deciding greedily. Each source of the command opens the same channel in its turn. */
export async function compileWithPolicy(
  policy: Decider,
  compiler: string,
  args: string[],
  scratch: string,
  launch: Launch = {},
  watch?: AgreementWatch,
): Promise<Exit> {
  const { advisor: answering, stop } = await answererOf(policy, args, scratch);
  let connected = false;
  const advisor: Advisor = (header) => {
    connected = true;
    return (watch?.overhear(answering) ?? answering)(header);
  };
  const channel = channelIn(scratch);
  const folder = needsSteadyCommand(compiler, args) ? openSync(scratch, 'r') : undefined;
  const flags = [
    ...channelFlags(policy.problem, channel),
    ...growthFlags(policy.problem, !isAgent(policy) && policy.unlimited),
    ...vocabularyFlags(policy.problem, policy.vocabulary, scratch),
    ...(watch?.flags ?? []),
  ].map((flag) => (folder === undefined ? flag : flag.replace(scratch, LENT_FOLDER)));
  const outputTo = watch && openSync(watch.outputFile, 'w');
  const pidFile = path.join(scratch, PID_FILE);
  const onGroup = (group: number): void => writeFileSync(pidFile, String(group));
  const exit = await servePipes(channel, advisor, (signal) =>
    runCompiler(compiler, withCompileFlags(args, flags), { ...launch, outputTo, folder, onGroup, signal }),
  ).finally(stop);
  for (const descriptor of [folder, outputTo]) if (descriptor !== undefined) closeSync(descriptor);
  // The folder outlives this compile, and its number may go to another process.
  rmSync(pidFile);
  // Only a failure needs this, and it is slow to load.
  if (exit.code && !exit.signal && !connected) await (await import('./compiler-fault')).checkCompiler(compiler, flags);
  return exit;
}

async function answererOf(
  policy: Decider,
  args: string[],
  scratch: string,
): Promise<{ advisor: Advisor; stop?: () => void }> {
  if (isForeign(policy)) return { advisor: advisorOf(await foreignModel(policy)) };
  if (!isAgent(policy)) return { advisor: advisorOf(greedyModel(policy)) };
  const agent = new AgentProcess(policy, path.join(scratch, AGENT_PID_FILE));
  return { advisor: agent.advisorFor(readInvocation(args).sources.join(' ')), stop: () => agent.stop() };
}

/** The scratch folder's name is random, which spoils a cache's key or an object that holds its command. */
function needsSteadyCommand(compiler: string, args: string[]): boolean {
  if (process.platform !== 'linux') return false;
  return isCcache(compiler) ? namesPolicy(args) : readInvocation(args, compiler).recordsCommand;
}
