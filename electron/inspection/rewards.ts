import type { ModuleRewards } from '../../shared/inspection';
import { ifPresent } from '../files';
import type { RunFolder } from '../training/folder/run-folder';

/** The table of a step. Without a step, the final result; failing either, the latest step. */
export async function readRewards(run: RunFolder, step?: number): Promise<ModuleRewards | undefined> {
  const wanted = await (step === undefined ? finalRewards(run) : ifPresent(run.moduleTable(step)));
  if (wanted) return wanted;
  const latest = (await run.moduleTableSteps()).at(-1);
  return latest === undefined ? undefined : run.moduleTable(latest);
}

async function finalRewards(run: RunFolder): Promise<ModuleRewards | undefined> {
  // A run that is trained further keeps its old result until it has a new one.
  const result = (await run.status()).state === 'finished' ? await run.result() : undefined;
  return (
    result && { step: result.step, rows: result.rows, isFinal: true, totals: { ...result.splits, all: result.all } }
  );
}
