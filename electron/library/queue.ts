import { isActive, type RunSummary, type SweepEnd } from '../../shared/run-summary';

// The queue has no file of its own: it is the sweeps' runs whose status says `queued`, so it survives a restart.

/** A run from elsewhere never starts unasked. */
export function isQueueable(run: RunSummary): boolean {
  return run.sweep !== undefined && !run.external;
}

/** The waiting runs that fit into the free cores, oldest first. A run that does not fit holds back the later ones. */
export function nextToStart(
  runs: readonly RunSummary[],
  isStarted: (id: string) => boolean,
  cores: number,
): RunSummary[] {
  const coresOf = (run: RunSummary): number => Math.min(run.settings.jobs ?? cores, cores);
  let free = cores;
  for (const run of runs) {
    if (run.status.state === 'running' || isStarted(run.id)) free -= coresOf(run);
  }
  return runs
    .filter((run) => isQueueable(run) && run.status.state === 'queued' && !isStarted(run.id))
    .sort((a, b) => a.status.createdAt.localeCompare(b.status.createdAt) || a.root.localeCompare(b.root))
    .filter((run) => (free -= coresOf(run)) >= 0);
}

/** Notices each sweep whose runs have all finished or failed since it was last seen at work. */
export class SweepEnds {
  private readonly atWork = new Set<string>();

  among(runs: readonly RunSummary[]): SweepEnd[] {
    for (const run of runs) {
      if (run.sweep && isQueueable(run) && isActive(run)) this.atWork.add(run.sweep.id);
    }
    const ends: SweepEnd[] = [];
    for (const id of this.atWork) {
      const members = runs.filter((run) => run.sweep?.id === id);
      const count = (state: string): number => members.filter((run) => run.status.state === state).length;
      const [finished, failed] = [count('finished'), count('failed')];
      if (finished + failed < members.length) continue;
      this.atWork.delete(id);
      if (members[0]?.sweep) ends.push({ ...members[0].sweep, finished, failed });
    }
    return ends;
  }
}
