import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { channelFlags } from '../../shared/problems/registry';
import { servePipes } from '../compiler/advisor-pipes';
import type { Advisor } from '../compiler/advisor-protocol';
import { type Agent, isAgent } from '../policy/agent/agent';
import { AgentProcess } from '../policy/agent/agent-process';
import { advisorOf, greedyModel } from '../policy/model';
import type { Policy } from '../policy/policy';
import { vocabularyFlags } from '../policy/vocabulary';
import { AGENT_PID_FILE, PID_FILE } from '../rollouts/reaper';
import { type Exit, type Launch, runCompiler } from './compiler-process';
import { readInvocation, withCompileFlags } from './invocation';
import { channelIn } from './scratch';

/** Runs the command with the policy deciding greedily. Each source of the command opens the same channel in its turn. */
export async function compileWithPolicy(
  policy: Policy | Agent,
  compiler: string,
  args: string[],
  scratch: string,
  launch: Launch = {},
): Promise<Exit> {
  const { advisor: answering, stop } = answererOf(policy, args, scratch);
  let connected = false;
  const advisor: Advisor = (header) => {
    connected = true;
    return answering(header);
  };
  const channel = channelIn(scratch);
  const flags = [
    ...channelFlags(policy.problem, channel),
    ...vocabularyFlags(policy.problem, policy.vocabulary, scratch),
  ];
  const pidFile = path.join(scratch, PID_FILE);
  const onGroup = (group: number): void => writeFileSync(pidFile, String(group));
  const exit = await servePipes(channel, advisor, (signal) =>
    runCompiler(compiler, withCompileFlags(args, flags), { ...launch, onGroup, signal }),
  ).finally(stop);
  // The folder outlives this compile, and its number may go to another process.
  rmSync(pidFile);
  // Only a failure needs this, and it is slow to load.
  if (exit.code && !exit.signal && !connected) await (await import('./compiler-fault')).checkCompiler(compiler, flags);
  return exit;
}

function answererOf(policy: Policy | Agent, args: string[], scratch: string): { advisor: Advisor; stop?: () => void } {
  if (!isAgent(policy)) return { advisor: advisorOf(greedyModel(policy)) };
  const agent = new AgentProcess(policy, path.join(scratch, AGENT_PID_FILE));
  return { advisor: agent.advisorFor(readInvocation(args).sources.join(' ')), stop: () => agent.stop() };
}
