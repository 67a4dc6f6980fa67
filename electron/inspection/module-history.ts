import type { ModuleHistory, ModuleKey } from '../../shared/inspection';
import { ifPresent } from '../files';
import type { RunFolder } from '../training/folder/run-folder';

const MOST_TABLES = 1000;

export async function readHistory(
  run: RunFolder,
  { corpus, name }: ModuleKey,
  signal: AbortSignal,
): Promise<ModuleHistory> {
  const steps = await run.moduleTableSteps();
  const stride = Math.max(1, Math.ceil(steps.length / MOST_TABLES));
  const history: ModuleHistory = { steps: [], rewards: [], stride };
  for (const step of steps.filter((_, index) => index % stride === 0)) {
    signal.throwIfAborted();
    // A resumed run drops the tables of an unfinished step.
    const row = (await ifPresent(run.moduleTable(step)))?.rows.find(
      (one) => one.corpus === corpus && one.name === name,
    );
    if (!row) continue;
    history.steps.push(step);
    history.rewards.push(row.reward);
  }
  return history;
}
