import path from 'node:path';
import type { RunConfig } from '../../shared/run-config';
import type { RunSetup, RunStatus } from '../../shared/run-records';
import type { RunDetail } from '../../shared/run-summary';
import { shellQuote } from '../../shared/shell-quote';
import { ifPresent } from '../files';
import { missingCorpora } from '../training/folder/missing-corpora';
import type { RunFolder } from '../training/folder/run-folder';
import { decisiveSettings } from './decisive-settings';

const RECENT_FAILURES = 200;
const NO_TIME_LIMIT = ['--minutes', '100000'];

export async function readDetail(run: RunFolder): Promise<RunDetail> {
  const [config, status, setup, result, steps, failures] = await Promise.all([
    run.config(),
    run.status(),
    run.setup(),
    run.result(),
    run.checkpointSteps(),
    run.failures(),
  ]);
  const best =
    config.profiled && status.bestStep !== undefined ? await ifPresent(run.moduleTable(status.bestStep)) : undefined;
  return {
    config,
    initialPolicyName: decisiveSettings(config, run.root).initialPolicy as string | undefined,
    setup,
    result,
    executed: (result ?? best)?.executed,
    checkpoints: steps.map((step) => ({ step, path: run.checkpoint(step) })),
    failures: failures.slice(-RECENT_FAILURES),
    missingCorpora: missingCorpora(config),
    failureCount: failures.length,
    command: shellQuote(reproducingCommand(run, config, status, setup)),
  };
}

/** Steps repeat exactly and minutes do not, so a run that ended early or by the clock is given the steps it took. */
export function reproducingCommand(run: RunFolder, config: RunConfig, status: RunStatus, setup?: RunSetup): string[] {
  const byStep =
    status.state === 'finished' && status.step > 0 && (config.minutes !== undefined || config.steps !== status.step);
  const limit = byStep ? ['--steps', String(status.step), ...(config.minutes === undefined ? [] : NO_TIME_LIMIT)] : [];
  const sample = setup?.modules.some(({ unsampled }) => unsampled)
    ? ['--sample-megabytes', String(setup.sampleMegabytes)]
    : [];
  const out = `./${path.basename(run.root)}-again`;
  return ['whittle', 'train', '--config', run.file('config.json'), ...limit, ...sample, '--out', out];
}
