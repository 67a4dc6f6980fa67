import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { shellQuote } from '../../../shared/shell-quote';
import type { Advisor } from '../../compiler/advisor-protocol';
import { type Peer, startPeer } from '../../compiler/subprocess';
import { distPath } from '../../paths';
import type { Agent } from './agent';
import { LineReader } from './line-reader';
import { askingAdvisor, quoted } from './protocol';

/** A program that has closed its stdout is given this long to tell its exit code. */
const EXIT_MS = 2000;

/** The folder that holds the Python module. */
export function pythonFolder(): string {
  return distPath('python');
}

/** One running copy of an agent. It starts at the first question, and answers for one compile at a time. */
export class AgentProcess {
  private running?: { peer: Peer; lines: LineReader };
  /** A compile may be killed with a question open, and the next must not be given that answer. */
  private lastAnswer: Promise<unknown> = Promise.resolve();
  /** Once it has failed it is asked nothing more, so that no other compile waits for it. */
  private fault?: unknown;

  /** While the program runs, `pidFile` names its process group. */
  constructor(
    private readonly agent: Agent,
    private readonly pidFile: string,
  ) {}

  advisorFor(module: string): Advisor {
    if (this.fault) throw this.fault;
    return askingAdvisor(this.agent.problem, module, (lines) => {
      const answer = this.lastAnswer.then(() => this.ask(lines, module));
      this.lastAnswer = answer.catch((error: unknown) => (this.fault ??= error));
      return answer;
    });
  }

  stop(): void {
    this.running?.peer.kill();
  }

  private async ask(question: string, module: string): Promise<string> {
    const { timeoutSeconds } = this.agent;
    const { peer, lines } = (this.running ??= this.start());
    if (lines.waiting)
      throw this.failure(`wrote ${quoted(lines.waiting)} when it was asked nothing`, 'Write one line a decision.');

    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      peer.kill();
    }, timeoutSeconds * 1000);
    peer.stdin.write(question);
    const answer = await lines.next();
    clearTimeout(timer);
    if (isLate) {
      throw this.failure(
        `gave no answer in ${timeoutSeconds} s, in ${module}`,
        'End each answer with a newline and flush stdout, or allow more time with --timeout.',
      );
    }
    if (answer !== undefined) return answer;
    const patience = setTimeout(peer.kill, EXIT_MS);
    const ending = await peer.ended.finally(() => clearTimeout(patience));
    if (peer.pid === undefined) throw this.failure(ending, 'Name a program on the PATH, or give its whole path.');
    throw this.failure(`${ending} with a decision of ${module} open`, 'It must answer until its stdin ends.');
  }

  private start(): { peer: Peer; lines: LineReader } {
    const { command, directory, sharesStderr } = this.agent;
    if (!existsSync(directory)) throw new UserError(`The agent's folder ${directory} does not exist. Check its path.`);
    const env = {
      WHITTLE_AGENT: '1',
      PYTHONPATH: [process.env.PYTHONPATH, pythonFolder()].filter(Boolean).join(path.delimiter),
    };
    const peer = startPeer(command[0], command.slice(1), { cwd: directory, env, sharesStderr, pidFile: this.pidFile });
    return { peer, lines: new LineReader(peer.stdout) };
  }

  private failure(what: string, advice: string): UserError {
    this.stop();
    const stderr = this.running?.peer.stderr() ?? '';
    return new UserError(`The agent (${shellQuote(this.agent.command)}) ${what}. ${advice}\n${stderr}`.trim());
  }
}
