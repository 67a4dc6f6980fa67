import { existsSync } from 'node:fs';
import path from 'node:path';
import type { ExportPreview } from '../../shared/policy-listing';
import { costOf } from '../../shared/problems/registry';
import { addComparisons } from '../../shared/reward';
import { homePath } from '../paths';
import type { Policy } from '../policy/policy';
import { loadPolicy } from '../policy/policy-file';
import { searcherOf } from '../problems/learner-registry';
import type { RunFolder } from '../training/folder/run-folder';
import { readBestPlan } from '../training/search/search-files';
import { chooseCheckpoint, decideAlike } from './export-checkpoint';
import { describePlan, outlineOf } from './export-plan';
import { describeCheckpoint } from './model-card';

/** What exporting a step would write. Nothing before the run's first checkpoint. */
export async function previewExport(run: RunFolder, wanted?: number): Promise<ExportPreview | undefined> {
  if (searcherOf(await run.config())) return previewPlan(run);
  const steps = await run.checkpointSteps();
  if (steps.length === 0) return undefined;
  const bestStep = await chooseCheckpoint(run);
  const step = await chooseCheckpoint(run, wanted ?? bestStep);
  const policy = await loadPolicy(run.checkpoint(step));
  const card = await describeCheckpoint(run, step, policy);
  const score = `validation_${costOf(policy).figures[0].key}` as const;
  const metrics = new Map((await run.metrics()).map((line) => [line.step, line]));
  return {
    checkpoints: steps.map((each) => ({
      step: each,
      validation: metrics.get(each)?.[score],
      programs: metrics.get(each)?.programs_reward ?? metrics.get(each)?.executed_reward,
      failed: metrics.get(each)?.validation_failed,
    })),
    bestStep,
    card,
    clang: (await run.setup())?.compiler.path,
    suggestedPath: await suggestPath(run, step, policy),
  };
}

async function previewPlan(run: RunFolder): Promise<ExportPreview | undefined> {
  const best = await readBestPlan(run);
  if (!best) return undefined;
  const { step, programs } = best.report;
  return {
    checkpoints: [{ step, programs: addComparisons(programs).reward }],
    bestStep: step,
    card: await describePlan(run, best),
    plan: outlineOf(best.plan),
    clang: (await run.setup())?.compiler.path,
    suggestedPath: homePath('policies', `${path.basename(run.root)}-plan`),
  };
}

/** Runs in different places may share a name, so a folder that holds another policy is passed over. */
async function suggestPath(run: RunFolder, step: number, policy: Policy): Promise<string> {
  for (let copy = 1; ; copy++) {
    const folder = homePath('policies', `${path.basename(run.root)}-step-${step}${copy === 1 ? '' : `-${copy}`}`);
    const held = await loadPolicy(folder).catch(() => undefined);
    if (held ? decideAlike(held, policy) : !existsSync(folder)) return folder;
  }
}
