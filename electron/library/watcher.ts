import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { messageOf } from '../../shared/errors';
import { isStarting, type RunChanges, type RunListing } from '../../shared/run-summary';
import { inTurn } from '../in-turn';
import { freeColour } from '../training/folder/labels';
import { findRuns } from './registry';
import { WatchedRun } from './watched-run';

const TICK_MS = 500;
const TICKS_AN_IDLE_LOOK = 4;
const RUNS_AT_A_TIME = 8;

/**
 * Keeps every run's summary up to date. It polls, because no file event tells of a trainer that was killed
 * or of a run on a network disk. An idle run costs one `stat` every two seconds.
 */
export class RunWatcher {
  private readonly watched = new Map<string, WatchedRun>();
  private readonly folderStamps = new Map<string, number | undefined>();
  private readonly scoring = new Map<WatchedRun, Promise<void>>();
  private readonly limit = pLimit(RUNS_AT_A_TIME);
  private closed = false;

  constructor(private readonly onChange: (changes: RunChanges) => void) {}

  get runs(): WatchedRun[] {
    return [...this.watched.values()];
  }

  get(id: string): WatchedRun | undefined {
    return this.watched.get(id);
  }

  listing(runs = this.runs): RunListing {
    return { runs: runs.flatMap((run) => run.summary ?? []), damaged: runs.flatMap((run) => run.damage ?? []) };
  }

  colours(): string[] {
    return this.runs.flatMap((run) => run.colour ?? []);
  }

  async watch(afterTick: () => Promise<void>): Promise<void> {
    let lastFault = '';
    for (let tick = 0; !this.closed; tick++) {
      try {
        await this.scan(tick % TICKS_AN_IDLE_LOOK === 0);
        await afterTick();
      } catch (error) {
        if (messageOf(error) !== lastFault) console.error(`Could not look for runs: ${(lastFault = messageOf(error))}`);
      }
      await sleep(TICK_MS, undefined, { ref: false });
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await inTurn('scan', () => Promise.all(this.scoring.values()));
  }

  /** Finds new and removed runs, and looks at those that may have changed. */
  scan(idleToo = true): Promise<void> {
    return inTurn('scan', async () => {
      const places = await findRuns((id) => this.watched.get(id)?.summary && this.watched.get(id)?.place);
      const roots = new Map(places.map(({ id, root }) => [id, root]));
      const gone = this.runs.filter(({ place }) => roots.get(place.id) !== place.root).map(({ place }) => place.id);
      for (const id of gone) {
        this.watched.delete(id);
        this.folderStamps.delete(id);
      }
      if (gone.length > 0) this.onChange({ runs: [], damaged: [], removed: gone });
      for (const place of places) {
        if (!this.watched.has(place.id))
          this.watched.set(place.id, new WatchedRun(place, () => freeColour(this.colours())));
      }
      const due = await Promise.all(this.runs.map((run) => this.isDue(run, idleToo)));
      await this.look(this.runs.filter((_, index) => due[index]));
    });
  }

  async look(runs: WatchedRun[]): Promise<void> {
    const changed = await Promise.all(runs.map((run) => this.limit(() => run.look())));
    this.announce(runs.filter((_, index) => changed[index]));
    for (const run of runs) {
      if (!this.closed && !this.scoring.has(run)) this.scoring.set(run, this.score(run));
    }
  }

  /** Nothing waits for this, so a long history delays only its own scores. */
  private async score(run: WatchedRun): Promise<void> {
    // A run that has just ended may get no further look, so it is read until nothing is new.
    while (await run.score()) {
      if (await run.look()) this.announce([run]);
      if (this.closed || run.summary?.status.state === 'running') break;
    }
    this.scoring.delete(run);
  }

  private announce(runs: WatchedRun[]): void {
    const listed = runs.filter((run) => this.watched.get(run.place.id) === run);
    if (listed.length > 0) this.onChange({ ...this.listing(listed), removed: [] });
  }

  private async isDue(run: WatchedRun, idleToo: boolean): Promise<boolean> {
    const { id, root } = run.place;
    if (!this.folderStamps.has(id) || idleToo) {
      // Every record of a run is written by renaming, which touches its folder.
      const stamp = (await stat(root).catch(() => undefined))?.mtimeMs;
      const changed = !this.folderStamps.has(id) || stamp !== this.folderStamps.get(id);
      this.folderStamps.set(id, stamp);
      if (changed || run.damage) return true;
    }
    return run.summary !== undefined && (run.summary.status.state === 'running' || isStarting(run.summary));
  }
}
