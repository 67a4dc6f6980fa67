import { existsSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../shared/errors';
import { measureOfCheckpoint } from '../../shared/measure';
import type { ModelCard } from '../../shared/model-card';
import { ifPresent, writeJson, writeWhole } from '../files';
import { PROFILE_FILE } from '../policy/choices';
import { writeEmbeddedModel } from '../policy/cpp/embedded-model';
import { PLAN_FILE } from '../policy/plan/plan';
import type { Policy } from '../policy/policy';
import { loadPolicy } from '../policy/policy-file';
import { MODEL_FILE } from '../policy/tflite/foreign-model';
import { writePolicyFolder } from '../policy/tflite/policy-folder';
import { searcherOf } from '../problems/learner-registry';
import { type Ancestry, ancestryOfPolicy, ancestryOfRun, writeAncestry } from '../training/folder/ancestry';
import type { RunFolder } from '../training/folder/run-folder';
import { bestPlanOf, describePlan, writePlanFolder } from './export-plan';
import { CARD_FILE, describeCheckpoint, readCard } from './model-card';

const POLICY_MARKS = [MODEL_FILE, 'policy.json'];

/** The folder holds a policy that only the user may choose to replace. */
export class ExportInTheWay extends UserError {}

/** Writes a checkpoint as a policy folder, with its C++ form and its model card. It only reads the run, which may be training. */
export async function exportCheckpoint(
  run: RunFolder,
  out: string,
  step?: number,
  replace = false,
): Promise<ModelCard> {
  if (searcherOf(await run.config())) return exportPlan(run, out, step, replace);
  const chosen = await chooseCheckpoint(run, step);
  const policy = {
    ...(await loadPolicy(run.checkpoint(chosen))),
    measure: measureOfCheckpoint(await run.config(), await run.setup()),
  };
  const card = await describeCheckpoint(run, chosen, policy);
  if ((await holdsExport(out, 'policy', POLICY_MARKS)) && !replace) await requireOwnExport(run, out);
  await writeExport(out, policy, await ancestryOfRun(run), card, policy.choices && run.file(PROFILE_FILE));
  return card;
}

/** Writes a policy that ships with Whittle in all its forms. */
export async function exportBuiltIn(name: string, out: string, replace = false): Promise<ModelCard> {
  const [policy, card] = [await loadPolicy(name), (await readCard(name))!];
  const isOther = async (): Promise<boolean> => !decideAlike(policy, await loadPolicy(out));
  if ((await holdsExport(out, 'policy', POLICY_MARKS)) && !replace && (await isOther().catch(() => true)))
    throw new ExportInTheWay(`${out} holds another policy.`);
  await writeExport(out, policy, await ancestryOfPolicy(name), card);
  return card;
}

async function writeExport(
  out: string,
  policy: Policy,
  ancestry: Ancestry,
  card: ModelCard,
  profile?: string,
): Promise<void> {
  // An earlier export's profile must not outlive it.
  await rm(path.join(out, PROFILE_FILE), { force: true });
  if (profile && existsSync(profile)) await writeWhole(path.join(out, PROFILE_FILE), await readFile(profile));
  await writePolicyFolder(out, policy);
  await writeEmbeddedModel(out, policy);
  await writeAncestry(out, ancestry);
  await writeJson(path.join(out, CARD_FILE), card);
}

async function exportPlan(run: RunFolder, out: string, step: number | undefined, replace: boolean): Promise<ModelCard> {
  const best = await bestPlanOf(run, step);
  const card = await describePlan(run, best);
  if ((await holdsExport(out, 'plan', [PLAN_FILE])) && !replace) await requireOwnPlan(card, out);
  await writePlanFolder(out, best);
  await writeJson(path.join(out, CARD_FILE), card);
  return card;
}

/** `wanted` if it has a checkpoint. Without it, the best one so far. */
export async function chooseCheckpoint(run: RunFolder, wanted?: number): Promise<number> {
  await run.config();
  const step = wanted ?? (await run.result())?.step ?? (await run.status()).bestStep;
  const steps = await run.checkpointSteps();
  if (steps.length === 0)
    throw new UserError(`${run.root} has no checkpoint yet. Export once its warm start has ended.`);
  if (step === undefined) return steps[0];
  if (steps.includes(step)) return step;
  const nearest = steps
    .toSorted((a, b) => Math.abs(a - step) - Math.abs(b - step))
    .slice(0, 10)
    .sort((a, b) => a - b);
  throw new UserError(`Step ${step} has no checkpoint. Choose one that has, such as ${nearest.join(', ')}.`);
}

/** A checkpoint or an export may lack the measure, which has no part in a decision. */
export function decideAlike(a: Policy, b: Policy): boolean {
  return isDeepStrictEqual({ ...a, measure: undefined }, { ...b, measure: undefined });
}

/** An export replaces its own files in an earlier export, and deletes nothing. Any other folder must be empty. */
async function holdsExport(out: string, kind: string, marks: string[]): Promise<boolean> {
  const found = await ifPresent(stat(out));
  if (!found) return false;
  if (!found.isDirectory()) throw new UserError(`${out} is a file. Name a new or empty folder for the policy.`);
  const names = (await readdir(out)).filter((name) => name !== '.DS_Store');
  if (names.length > 0 && !marks.every((name) => names.includes(name))) {
    throw new UserError(`${out} holds files that are not a ${kind} exported by Whittle. Name a new or empty folder.`);
  }
  return names.length > 0;
}

/** A search only improves, so it may write over its own plan. */
async function requireOwnPlan({ run }: ModelCard, out: string): Promise<void> {
  const held = (await readCard(out).catch(() => undefined))?.run;
  if (held?.createdAt !== run.createdAt)
    throw new ExportInTheWay(`${out} holds the plan of another search${held ? `, ${held.name}` : ''}.`);
}

/** An export of one of the run's own checkpoints can be made again. Any other may be the only copy of its policy. */
async function requireOwnExport(run: RunFolder, out: string): Promise<void> {
  const card = await readCard(out).catch(() => undefined);
  const policies =
    card &&
    (await Promise.all([out, run.checkpoint(card.run.step)].map((folder) => loadPolicy(folder))).catch(
      () => undefined,
    ));
  if (policies && decideAlike(policies[0], policies[1])) return;
  throw new ExportInTheWay(
    `${out} holds ${card ? `step ${card.run.step} of another run, ${card.run.name}` : 'another policy'}.`,
  );
}
