import path from 'node:path';
import { UserError } from '../../shared/errors';
import { HOLD_OUTS } from '../../shared/hold-out';
import type { ModelCard } from '../../shared/model-card';
import type { PlanOutline } from '../../shared/policy-listing';
import { ifPresent, readText, writeWhole } from '../files';
import type { Plan } from '../policy/plan/plan';
import { writePlan } from '../policy/plan/plan-folder';
import { readLabels } from '../training/folder/labels';
import type { RunFolder } from '../training/folder/run-folder';
import { type BestPlan, readBestPlan } from '../training/search/search-files';
import { CMAKE_FILE, cmakeInclude } from './plan-cmake';

/** The only plan that a search keeps. */
export async function bestPlanOf(run: RunFolder, step?: number): Promise<BestPlan> {
  const best = await readBestPlan(run);
  if (!best) throw new UserError(`${run.root} has no plan yet. Export once its plain build has ended.`);
  if (step === undefined || step === best.report.step) return best;
  throw new UserError(`A search keeps only its best plan, which is now that of step ${best.report.step}. Export that.`);
}

export async function describePlan(run: RunFolder, { report, plan }: BestPlan): Promise<ModelCard> {
  const [config, { createdAt }, setup, labels] = await Promise.all([
    run.config(),
    run.status(),
    run.setup(),
    readLabels(run.root),
  ]);
  if (!setup) throw new UserError(`${run.root} has lost its setup.json. Restore it, or search again.`);
  const { problem, learner, seed, initialPolicy, corpora } = config;
  const { step, programs, programNotes, decisions } = report;
  return {
    version: 1,
    problem,
    run: {
      name: labels?.name ?? path.basename(run.root),
      learner,
      seed,
      step,
      createdAt,
      initialPolicy: initialPolicy && path.basename(initialPolicy),
    },
    compiler: { version: plan.compiler, identity: setup.compiler.identity },
    features: [],
    layers: [],
    decisions,
    corpora: [
      { name: path.basename(corpora[0].path), modules: { train: setup.modules.length, validation: 0, test: 0 } },
    ],
    programs,
    programNotes,
    holdOut: { programs: HOLD_OUTS.programs },
    splits: {},
  };
}

export function outlineOf({ programs, modules: [first] }: Plan): PlanOutline {
  return { programs: programs.map(({ name }) => name), module: first && { name: first.name, source: first.source } };
}

export async function writePlanFolder(out: string, { plan }: BestPlan): Promise<void> {
  await writePlan(out, plan);
  const [file, text] = [path.join(out, CMAKE_FILE), cmakeInclude(plan)];
  // CMake configures again whenever the file is written.
  if (text !== (await ifPresent(readText(file)))) await writeWhole(file, text);
}
