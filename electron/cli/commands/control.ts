import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { UserError } from '../../../shared/errors';
import { RunFolder, type RunRequest } from '../../training/folder/run-folder';
import { type CompilerOptions, withCompilerOptions } from '../options';
import { reportEnd, trainWithProgress } from './train';
import { resumeOverrides } from './train-config';

const POLL_MS = 100;

/** These reach a run wherever it was started: in another terminal or in the window. */
export function addControlCommands(program: Command): void {
  program.command('pause <run>').description('pause a run that is training').action(pause);
  withCompilerOptions(program.command('stop <run>'))
    .description('finish a run now, with its best checkpoint')
    .action(stop);
}

async function pause(folder: string): Promise<void> {
  const run = new RunFolder(folder);
  if (!(await ask(run, 'pause'))) throw new UserError(`${run.root} is not training, so there is nothing to pause.`);
  await reportEnd(run, await run.status());
}

async function stop(folder: string, options: CompilerOptions): Promise<void> {
  const run = new RunFolder(folder);
  const wasTraining = await ask(run, 'stop');
  const status = await run.status();
  if (wasTraining || status.state === 'finished') return reportEnd(run, status);
  await reportEnd(run, await trainWithProgress(run, await resumeOverrides({ ...options, cache: true }), 'stop'));
}

/** Waits until the process that trains the run has ended. False when there is none. */
async function ask(run: RunFolder, request: RunRequest): Promise<boolean> {
  await run.config();
  if ((await run.status()).state !== 'running') return false;
  await run.request(request);
  while ((await run.status()).state === 'running') await sleep(POLL_MS);
  await run.clearRequest();
  return true;
}
