import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { servePipes } from '../compiler/advisor-pipes';
import type { Advisor } from '../compiler/advisor-protocol';
import type { Policy } from '../policy/policy';
import { problems } from '../problems/problems';
import { startActing } from '../rollouts/actor';
import { PID_FILE } from '../rollouts/reaper';
import { type Exit, runCompiler } from './compiler-process';
import { withAdvisorFlags } from './invocation';

export interface AdvisedExit extends Exit {
  /** Whether the compiler opened the channel. */
  connected: boolean;
  decisions: number;
}

/** Runs the command with the policy deciding greedily. Each source of the command opens the same channel in its turn. */
export async function compileWithPolicy(policy: Policy, compiler: string, args: string[], input?: Buffer): Promise<AdvisedExit> {
  const scratch = mkdtempSync(path.join(tmpdir(), 'whittle-cc-'));
  const dismissWatchdog = armWatchdog(scratch);
  try {
    const base = path.join(scratch, 'advisor');
    execFileSync('mkfifo', [`${base}.in`, `${base}.out`], { stdio: ['ignore', 'ignore', 'inherit'] });
    let connected = false;
    const logits: number[] = [];
    const advisor: Advisor = ({ features }) => {
      connected = true;
      return startActing({ kind: 'greedy', policy }, features, logits);
    };
    const advisedArgs = withAdvisorFlags(args, problems[policy.problem].advisorFlags(base));
    const onGroup = (group: number): void => writeFileSync(path.join(scratch, PID_FILE), String(group));
    const exit = await servePipes(base, advisor, (signal) => runCompiler(compiler, advisedArgs, { input, onGroup, signal }));
    return { ...exit, connected, decisions: logits.length };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
    dismissWatchdog();
  }
}

/**
 * Cleans up after a launcher that is killed outright. A second Node for every compile would cost too much, so xargs waits
 * in its place: it starts the watchdog only once its stdin closes, which happens when the launcher ends, however it ends.
 */
function armWatchdog(scratch: string): () => void {
  const watchdog = path.join(import.meta.dirname, 'watchdog.js');
  const waiter = spawn('xargs', ['-0', process.execPath, watchdog], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  waiter.on('error', () => console.error('whittle: xargs is missing, so killing this launcher would leave clang running.'));
  waiter.stdin.on('error', () => {}).write(`${scratch}\0`);
  return () => void waiter.kill('SIGKILL');
}
