import { onTestFinished } from 'vitest';
import { RunLibrary } from '../../../electron/library/library';
import type { RunSummary, SweepEnd } from '../../../shared/run-summary';
import { tempFolder } from '../../support/temp';

export function newHome() {
  return (process.env.WHITTLE_HOME = tempFolder());
}

/** A started library, with what its events alone have told. */
export function openLibrary(cores?: number) {
  const told = new Map<string, RunSummary>();
  const history: RunSummary[][] = [];
  const sweepEnds: SweepEnd[] = [];
  const library = new RunLibrary(
    {
      changed: ({ runs, damaged, removed }) => {
        for (const id of [...removed, ...damaged.map((run) => run.id)]) told.delete(id);
        for (const run of runs) told.set(run.id, run);
        history.push([...told.values()]);
      },
      sweepEnded: (end) => sweepEnds.push(end),
    },
    cores,
  );
  library.start();
  onTestFinished(() => library.close());
  return { library, told, history, sweepEnds };
}
