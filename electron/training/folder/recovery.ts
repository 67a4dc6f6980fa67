import { appendFile, readdir, rm } from 'node:fs/promises';
import { UserError } from '../../../shared/errors';
import type { StepMetrics } from '../../../shared/metrics';
import { targetOfDraft } from '../../files';
import type { TrainingListener } from '../progress';
import { writeTensorBoardStep } from '../tensorboard/event-file';
import { rewindTo } from './history';
import type { RunFolder } from './run-folder';
import type { SavedState } from './saved-state';

/** Other processes write these, with no lock. */
const SHARED_FILES = ['labels.json', 'request'];

/** A kill leaves at most one step beyond the state. More than that is finished work, which going on would write over. */
export async function requireCurrentState(run: RunFolder, state: SavedState | undefined): Promise<void> {
  const latest = Math.max(
    ...[await run.checkpointSteps(), await run.moduleTableSteps()].map((steps) => steps.at(-1) ?? -1),
  );
  if (latest <= (state?.step ?? -1) + 1) return;
  throw new UserError(
    `The run has reached step ${latest}, but ${run.file('state.json')} ${state ? `is from step ${state.step}` : 'is missing'}. ` +
      'Restore it. Or export a checkpoint, or go on from one with "--initial-policy": they are intact.',
  );
}

/** Brings a run's files back to its last finished step, and gives that step's metrics. */
export async function recover(
  run: RunFolder,
  state: Pick<SavedState, 'step' | 'metrics'> | undefined,
  listener: TrainingListener,
): Promise<StepMetrics | undefined> {
  for (const name of await readdir(run.root, { recursive: true })) {
    const target = targetOfDraft(name);
    if (target && !SHARED_FILES.includes(target)) await rm(run.file(name), { force: true });
  }
  const last = (await rewindTo(run, state?.step ?? -1)).at(-1);
  if (!state?.metrics || last?.step === state.step) return last;
  await appendFile(run.file('metrics.jsonl'), `${JSON.stringify(state.metrics)}\n`);
  await writeTensorBoardStep(run, state.metrics);
  listener.onNotice?.(`The last line of metrics.jsonl was torn. Step ${state.step} has been restored from state.json.`);
  return state.metrics;
}
