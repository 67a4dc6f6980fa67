import { stripVTControlCharacters } from 'node:util';
import type { RunStatus } from '../../shared/run-records';
import { STARTING } from '../../shared/run-summary';
import { attempt, type ProcessOutcome } from '../compiler/subprocess';
import { distPath } from '../paths';
import type { RunFolder } from '../training/folder/run-folder';

const STDERR_CHARACTERS = 4000;
/** How long a trainer gets to pause before it is killed, which costs it the unfinished step only. */
const PAUSE_SECONDS = 15;

interface Trainer {
  run: RunFolder;
  kill: AbortController;
  ended: Promise<void>;
}

/** Moves a run that no process is training to another state. */
export async function restate(
  run: RunFolder,
  state: RunStatus['state'],
  activity: string,
  error?: string,
): Promise<void> {
  await run.writeStatus({ ...(await run.status()), state, activity, error, pid: undefined, secondsLeft: undefined });
}

/** A request to pause that no process lived to see would end the next one at once. */
async function dropPause(run: RunFolder): Promise<void> {
  if ((await run.pendingRequest()) === 'pause') await run.clearRequest();
}

/** The training processes that this workbench started. */
export class Trainers {
  private readonly running = new Map<string, Trainer>();

  constructor(private readonly onEnd: (id: string) => Promise<void>) {}

  get ids(): string[] {
    return [...this.running.keys()];
  }

  has(id: string): boolean {
    return this.running.has(id);
  }

  async start(id: string, run: RunFolder): Promise<void> {
    if (this.has(id)) return;
    const kill = new AbortController();
    const prepared = dropPause(run).then(() => restate(run, 'queued', STARTING));
    const ended = prepared
      .then(() => train(run, kill.signal))
      // Either the caller hears of it through `prepared`, or the folder is damaged and is listed as such.
      .catch(() => undefined)
      .then(() => {
        this.running.delete(id);
        return this.onEnd(id);
      });
    this.running.set(id, { run, kill, ended });
    await prepared;
  }

  /** Resolves once the run's process has gone. */
  async ended(id: string): Promise<void> {
    await this.running.get(id)?.ended;
  }

  async pauseAll(): Promise<void> {
    await Promise.all(
      [...this.running.values()].map(async ({ run, kill, ended }) => {
        const deadline = setTimeout(() => kill.abort(), PAUSE_SECONDS * 1000);
        // A run that is stopping gets the same time to finish.
        if (!(await run.pendingRequest())) await run.request('pause').catch(() => kill.abort());
        await ended;
        clearTimeout(deadline);
      }),
    );
  }
}

async function train(run: RunFolder, signal: AbortSignal): Promise<void> {
  const args = [distPath('whittle.js'), 'train', '--resume', run.root];
  const outcome = await attempt(process.execPath, args, { env: { ELECTRON_RUN_AS_NODE: '1' }, signal });
  const { state } = await run.status();
  if (state !== 'running') await dropPause(run);
  // In any other state the trainer has had the last word, or another process has the run.
  if (state !== 'queued' && state !== 'interrupted') return;
  if (signal.aborted) await restate(run, 'paused', 'Paused');
  else await restate(run, 'failed', 'Failed', explain(outcome));
}

function explain({ failure = 'ended early', stderr }: ProcessOutcome): string {
  return `The training process ${failure}.\n${stripVTControlCharacters(stderr).slice(-STDERR_CHARACTERS)}`.trim();
}
