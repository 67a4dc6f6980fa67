import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { UserError } from '../../shared/errors';
import type { RunConfig } from '../../shared/run-config';
import {
  isActive,
  type RunChanges,
  type RunLabels,
  type RunListing,
  type RunSummary,
  type SweepEnd,
} from '../../shared/run-summary';
import { loadModel } from '../policy/decider';
import { freeColour, writeLabels } from '../training/folder/labels';
import { RunFolder } from '../training/folder/run-folder';
import { requireRunConsent } from '../training/run-consent';
import { createRun } from './create-run';
import { isQueueable, nextToStart, SweepEnds } from './queue';
import { placeOf, registerRun } from './registry';
import { restate, Trainers } from './trainers';
import { discard, emptyOldTrash, erase, outOfTrash, putBack } from './trash';
import type { WatchedRun } from './watched-run';
import { RunWatcher } from './watcher';

export interface LibraryListener {
  changed: (changes: RunChanges) => void;
  sweepEnded: (end: SweepEnd) => void;
}

export interface NewRun {
  name: string;
  config: RunConfig;
}

const WAITING = 'Waiting for free cores';

/** Every run that the workbench knows, and all that the user can do to one. */
export class RunLibrary {
  private readonly watcher: RunWatcher;
  private readonly trainers = new Trainers((id) => this.refresh(id));
  private readonly sweepEnds = new SweepEnds();
  private readonly undoings = new Map<string, () => Promise<unknown>>();
  /** The queue and the user's commands take turns, so that a run is never started while it is paused or deleted. */
  private readonly inOrder = pLimit(1);
  private closing = false;

  constructor(
    private readonly listener: LibraryListener,
    readonly cores = availableParallelism(),
  ) {
    this.watcher = new RunWatcher(listener.changed);
  }

  /** Watches the runs and works through the queue, until `close`. */
  start(): void {
    let first = true;
    void this.watcher.watch(async () => {
      if (first) {
        first = false;
        await this.requeue(this.watcher.runs.filter((run) => run.summary?.status.state === 'interrupted'));
        await this.inOrder(emptyOldTrash);
      }
      await this.startWaiting();
    });
  }

  /** Pauses the runs started here. Those of a sweep go back into the queue, for the next start. */
  async close(): Promise<void> {
    this.closing = true;
    await this.inOrder(async () => {
      const started = this.trainers.ids.flatMap((id) => this.watcher.get(id) ?? []);
      const unasked = started.filter((run) => run.summary?.pending !== 'pause');
      await this.trainers.pauseAll();
      await this.requeue(unasked.filter((run) => run.summary?.status.state === 'paused'));
    });
    await this.watcher.close();
  }

  async list(): Promise<RunListing> {
    await this.watcher.scan();
    return this.watcher.listing();
  }

  /** Adds a run folder from elsewhere, or brings one back from the trash, and gives its id. */
  async add(folder: string): Promise<string> {
    await new RunFolder(folder).config();
    const root = await this.inOrder(() => outOfTrash(folder));
    await registerRun(root);
    await this.watcher.scan();
    return (await placeOf(root)).id;
  }

  /** Starts a run at once, whatever else is running. */
  async launch({ name, config }: NewRun): Promise<string> {
    await requireRunConsent(config);
    const { id } = await createRun(config, { version: 1, name, notes: '', colour: freeColour(this.watcher.colours()) });
    await this.watcher.scan();
    await this.change(id, (run) => this.startTrainer(run));
    return id;
  }

  async enqueue(sweepName: string, runs: readonly NewRun[]): Promise<string[]> {
    await requireRunConsent(...runs.map(({ config }) => config));
    const sweep = { id: randomUUID(), name: sweepName };
    const ids: string[] = [];
    // In order, so that the sweep neither starts nor seems to end before all its runs exist.
    await this.inOrder(async () => {
      const initialPolicies = new Set(runs.flatMap(({ config }) => config.initialPolicy ?? []));
      for (const folder of initialPolicies) await loadModel(folder);
      const colours = this.watcher.colours();
      for (const { name, config } of runs) {
        const colour = freeColour(colours);
        colours.push(colour);
        ids.push((await createRun(config, { version: 1, name, notes: '', colour, sweep })).id);
      }
      await this.watcher.scan();
    });
    await this.startWaiting();
    return ids;
  }

  pause(id: string): Promise<void> {
    return this.change(id, async ({ folder }, { status }) => {
      if (status.state === 'running' || this.trainers.has(id)) await folder.request('pause');
      else if (status.state === 'queued') await restate(folder, 'paused', 'Paused');
    });
  }

  /** A sweep's run goes back into the queue, unless it is waiting there: then it starts at once like any other. */
  resume(id: string): Promise<void> {
    return this.change(id, async (run, summary) => {
      const { state } = summary.status;
      if (state === 'finished') {
        throw new UserError(`${summary.name} has finished. Fork it to train on from one of its checkpoints.`);
      }
      if (state === 'running') return;
      await requireRunConsent(await run.folder.config());
      if (state !== 'queued') await this.trainers.ended(id);
      if (isQueueable(summary) && state !== 'queued') await this.requeue([run]);
      else await this.startTrainer(run);
    });
  }

  /** Ends the run with its best checkpoint. A run that is not training is resumed for just that. */
  stop(id: string): Promise<void> {
    return this.change(id, async (run, { status }) => {
      if (status.state === 'finished') return;
      if (status.state !== 'running') await requireRunConsent(await run.folder.config());
      if (!isActive({ status })) await this.trainers.ended(id);
      await run.folder.request('stop');
      if (status.state !== 'running') await this.startTrainer(run);
    });
  }

  label(id: string, labels: Partial<RunLabels>): Promise<void> {
    return this.change(id, async (run, { name, notes, colour }) => {
      const changed = { name: labels.name ?? name, notes: labels.notes ?? notes, colour: labels.colour ?? colour };
      await writeLabels(run.place.root, { ...(await run.labels()), ...changed });
    });
  }

  remove(ids: readonly string[]): Promise<void> {
    return this.inOrder(async () => {
      const runs = await Promise.all([...new Set(ids)].map((id) => this.find(id)));
      for (const { place, summary } of runs) {
        if (summary && !isActive(summary)) await this.trainers.ended(place.id);
        if (summary?.status.state !== 'running' && !this.trainers.has(place.id)) continue;
        throw new UserError(
          `${summary?.name ?? path.basename(place.root)} is still training. Pause or stop it, then delete it.`,
        );
      }
      for (const { place } of runs) this.undoings.set(place.id, await discard(place));
      await this.watcher.scan();
    });
  }

  restore(ids: readonly string[]): Promise<void> {
    return this.forEach(ids, async (id) => {
      await this.undoings.get(id)?.();
      this.undoings.delete(id);
    });
  }

  putBack(folders: readonly string[]): Promise<void> {
    return this.forEach(folders, putBack);
  }

  erase(folders: readonly string[]): Promise<void> {
    return this.forEach(folders, erase);
  }

  /** One that fails does not hold up the rest. */
  private forEach(keys: readonly string[], work: (key: string) => Promise<unknown>): Promise<void> {
    return this.inOrder(async () => {
      const faults: unknown[] = [];
      for (const key of keys) await work(key).catch((fault: unknown) => faults.push(fault));
      await this.watcher.scan();
      if (faults.length > 0) throw faults[0];
    });
  }

  private startWaiting(): Promise<void> {
    return this.inOrder(async () => {
      if (this.closing) return;
      const { runs } = this.watcher.listing();
      for (const end of this.sweepEnds.among(runs)) this.listener.sweepEnded(end);
      for (const { id } of nextToStart(runs, (other) => this.trainers.has(other), this.cores)) {
        const run = await this.find(id);
        if (run.summary?.status.state === 'queued') await this.startTrainer(run);
      }
    });
  }

  private async startTrainer({ place, folder }: WatchedRun): Promise<void> {
    if (this.closing) return;
    await this.trainers.start(place.id, folder);
    await this.refresh(place.id);
  }

  private async requeue(runs: WatchedRun[]): Promise<void> {
    const members = runs.filter(({ summary }) => summary && isQueueable(summary));
    for (const { folder } of members) await restate(folder, 'queued', WAITING);
    await this.watcher.look(members);
  }

  private change(id: string, work: (run: WatchedRun, summary: RunSummary) => Promise<void>): Promise<void> {
    return this.inOrder(async () => {
      const run = await this.find(id);
      if (!run.summary) throw new UserError(`This run is damaged. ${run.damage?.cause}`);
      await work(run, run.summary);
      await this.refresh(id);
    });
  }

  /** The run as it is now. */
  private async find(id: string): Promise<WatchedRun> {
    if (!this.watcher.get(id)) await this.watcher.scan();
    await this.refresh(id);
    const run = this.watcher.get(id);
    if (!run) throw new UserError('That run is no longer listed. Choose another on the Runs screen.');
    return run;
  }

  private async refresh(id: string): Promise<void> {
    const run = this.watcher.get(id);
    if (run) await this.watcher.look([run]);
  }
}
