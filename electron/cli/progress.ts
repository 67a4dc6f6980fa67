import { Presets, SingleBar } from 'cli-progress';
import type { CallContext, Progress } from '../../shared/call';

const LOG_INTERVAL_MS = 5000;

/** Progress on stderr: a bar in a terminal, and an occasional line in a log. */
export class ProgressBar {
  private readonly bar = new SingleBar(
    {
      format: '{bar} {percentage}% | {eta_formatted} left | {activity}',
      barsize: 24,
      clearOnComplete: true,
      linewrap: true,
    },
    Presets.shades_classic,
  );
  private shown: Progress | undefined;
  private loggedAt = -Infinity;

  readonly report = (progress: Progress): void => {
    const { activity, done, total } = progress;
    if (!process.stderr.isTTY) return this.logOccasionally(progress);
    if (total !== this.shown?.total || done < this.shown.done) {
      this.bar.stop();
      this.bar.start(total, done, { activity });
    }
    this.bar.update(done, { activity });
    this.shown = progress;
  };

  /** Prints a line that stays, above the bar. */
  log(line: string): void {
    const shown = this.shown;
    this.stop();
    console.error(line);
    if (shown) this.report(shown);
  }

  stop(): void {
    this.bar.stop();
    this.shown = undefined;
  }

  private logOccasionally({ activity, done, total }: Progress): void {
    if (performance.now() - this.loggedAt < LOG_INTERVAL_MS) return;
    this.loggedAt = performance.now();
    console.error(total > 0 ? `[${String(Math.floor((100 * done) / total)).padStart(3)}%] ${activity}` : activity);
  }
}

/** Runs `work` under a progress bar. Ctrl-C aborts its signal, so that it can clean up; a second one ends the process. */
export async function withProgress<T>(work: (context: CallContext) => Promise<T>): Promise<T> {
  const bar = new ProgressBar();
  const controller = new AbortController();
  const cancel = (): void => controller.abort(new Error('Cancelled.'));
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    return await work({ signal: controller.signal, report: bar.report });
  } finally {
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
    bar.stop();
  }
}
