import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { channelFlags, type ProblemName } from '../../shared/problems/registry';
import { makePipes, servePipes } from '../compiler/advisor-pipes';
import type { Advisor } from '../compiler/advisor-protocol';
import { attempt, type ProcessOptions, type ProcessOutcome } from '../compiler/subprocess';
import type { Agent } from '../policy/agent/agent';
import { AgentProcess } from '../policy/agent/agent-process';
import { advisorOf, type Model } from '../policy/model';
import { requireEmbeddings, vocabularyFlags } from '../policy/vocabulary';
import { type RolloutJob, vocabularyOf } from './job';
import { OptimizedModules } from './optimized-modules';
import type { Problem } from './problem';
import { AGENT_PID_FILE, PID_FILE } from './reaper';
import { TrajectoryRecorder } from './trajectory-recorder';

/** Where one thread runs clang, one process at a time: a scratch folder, with the channel that clang asks on. */
export class Workspace {
  /** Modules compiled so far, failures included. */
  compiles = 0;
  readonly optimized: OptimizedModules;
  private channel?: Promise<string>;
  private agent?: AgentProcess;

  constructor(
    readonly scratch: string,
    readonly problems: Record<ProblemName, Problem>,
  ) {
    this.optimized = new OptimizedModules(scratch, async (job, args) => !(await this.runClang(job, args)).failure);
  }

  /** Workers serve one agent at most. Each thread has a copy of it, which is killed when the thread ends. */
  processOf(agent: Agent): AgentProcess {
    return (this.agent ??= new AgentProcess(agent, path.join(this.scratch, AGENT_PID_FILE)));
  }

  /** With a model, clang asks it for the problem's decisions, and the recorder holds them. */
  async runClang(
    job: RolloutJob,
    flags: string[],
    model?: Model | Advisor,
    input?: string,
  ): Promise<ProcessOutcome & { recorder: TrajectoryRecorder }> {
    const { problem, compiler, timeoutSeconds, memoryLimitMb } = job;
    const embedding = vocabularyFlags(problem, vocabularyOf(job), this.scratch);
    const args = [...flags, ...embedding];
    const recorder = new TrajectoryRecorder();
    const outcome = await watched(this.scratch, async (watch) => {
      const options = { ...watch, input, timeoutSeconds, memoryLimitMb, waitedMs: recorder.waitedMs };
      if (!model) return attempt(compiler.path, args, options);
      const channel = await (this.channel ??= makePipes(this.scratch));
      const advisor = recorder.around(advisorOf(model));
      const advised = [...args, ...channelFlags(problem, channel)];
      return servePipes(channel, advisor, (signal) => attempt(compiler.path, advised, { ...options, signal }));
    });
    if (embedding.length > 0) requireEmbeddings(compiler.path, outcome.stderr);
    return { ...outcome, recorder };
  }
}

/** Notes a process in a thread's scratch folder while it runs, so that it is killed if the thread or the run dies. */
export async function watched<T>(scratch: string, start: (options: ProcessOptions) => Promise<T>): Promise<T> {
  const pidFile = path.join(scratch, PID_FILE);
  try {
    return await start({ ownGroup: true, onSpawn: (pid) => writeFileSync(pidFile, String(pid)) });
  } finally {
    rmSync(pidFile, { force: true });
  }
}
