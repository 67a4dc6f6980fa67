import { existsSync } from 'node:fs';
import { realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../../shared/errors';
import { type ListedPolicy, POLICY_ORIGINS, type PolicyOrigin } from '../../shared/policy-listing';
import { outlineOf } from '../export/export-plan';
import { readCard } from '../export/model-card';
import { hash } from '../file-identity';
import { ifPresent, namesIn, readJson, writeJson } from '../files';
import { homePath } from '../paths';
import { isPlanFolder } from '../policy/plan/plan';
import { builtInNames, folderOfPolicy } from '../policy/policy-name';
import { isPlan, loadPolicyOrPlan } from '../policy/policy-or-plan';
import { type ForeignModel, isForeign, splitSelector, withSelector } from '../policy/tflite/foreign-model';
import { featuresOf } from '../policy/tflite/foreign-runner';
import { outlineOfModel } from '../policy/tflite/outline';
import { readLabels } from '../training/folder/labels';

const entrySchema = z.object({
  version: z.literal(1),
  path: z.string(),
  origin: z.enum(POLICY_ORIGINS),
  addedAt: z.iso.datetime(),
});
type Entry = z.infer<typeof entrySchema>;

const OWN_FILES = /^(policy\.json|plan\.(json|cmake)|model\.tflite|output_spec\.json|model_card\.json)$/;

function listFolder(): string {
  return homePath('policy-list');
}

/** A file a policy, so that exports from several processes need no lock. */
function entryFile(folder: string): string {
  return path.join(listFolder(), `${hash(folder, 12)}.json`);
}

/** Lists a policy where it lies: its files are neither copied nor changed. Naming one of them names its folder. */
export async function addPolicy(named: string, origin: PolicyOrigin): Promise<ListedPolicy> {
  const { folder: place, selector } = splitSelector(named);
  const found = await ifPresent(realpath(OWN_FILES.test(path.basename(place)) ? path.dirname(place) : place));
  if (!found) throw new UserError(`${named} does not exist. Name a folder made by "whittle export".`);
  const folder = withSelector(found, selector);
  const entry: Entry = { version: 1, path: folder, origin, addedAt: new Date().toISOString() };
  const listed = await describe(entry);
  if (listed.fault) throw new UserError(listed.fault);
  await writeJson(entryFile(folder), entry);
  return listed;
}

/** Takes a policy off the list, and leaves its folder alone. */
export function forgetPolicy(folder: string): Promise<void> {
  return rm(entryFile(folder), { force: true });
}

/** Newest first, and then those that come with Whittle. */
export async function listPolicies(): Promise<ListedPolicy[]> {
  const listed: ListedPolicy[] = [];
  for (const name of await namesIn(listFolder())) {
    // An entry that cannot be read names no folder to show. Importing that policy again mends it.
    const entry =
      name.endsWith('.json') && (await readJson(path.join(listFolder(), name), entrySchema).catch(() => undefined));
    if (entry) listed.push(await describe(entry));
  }
  const builtIn = await Promise.all(builtInNames().map((name) => describe({ path: name, origin: 'built in' })));
  return [...listed.sort((a, b) => b.addedAt!.localeCompare(a.addedAt!)), ...builtIn];
}

async function describe({
  path: folder,
  origin,
  addedAt,
}: Pick<ListedPolicy, 'path' | 'origin' | 'addedAt'>): Promise<ListedPolicy> {
  const listed = { path: folder, name: await nameOf(folder), origin, addedAt };
  try {
    explainMistakenFolder(splitSelector(folderOfPolicy(folder)).folder);
    const [policy, card] = [await loadPolicyOrPlan(folder), await readCard(folder)];
    if (isPlan(policy)) return { ...listed, plan: outlineOf(policy), card };
    if (isForeign(policy)) return { ...listed, ...describeForeign(policy) };
    const { problem, features, network } = policy;
    return {
      ...listed,
      model: { problem, features: features.map(({ name }) => name), layers: network.sizes },
      card,
      hasForms: existsSync(path.join(folder, 'model.tflite')),
    };
  } catch (error) {
    return { ...listed, fault: messageOf(error) };
  }
}

function describeForeign({
  problem,
  tflite,
  outputSpec,
  selector,
}: ForeignModel): Pick<ListedPolicy, 'model' | 'foreign'> {
  const outline = outlineOfModel(tflite);
  const { name, port } = outputSpec[0].tensor_spec;
  return {
    model: { problem, features: featuresOf(outline).map((feature) => feature.name), layers: [] },
    foreign: { bytes: tflite.length, operators: outline.operators, output: `${name}:${port}`, selector },
  };
}

/** A checkpoint's folder is named by its step alone. */
async function nameOf(folder: string): Promise<string> {
  const [step, parent] = [path.basename(folder), path.dirname(folder)];
  if (path.basename(parent) !== 'checkpoints') return step;
  const run = path.dirname(parent);
  const labels = await readLabels(run).catch(() => undefined);
  return `${labels?.name ?? path.basename(run)}, step ${step}`;
}

function explainMistakenFolder(folder: string): void {
  const has = (name: string): boolean => existsSync(path.join(folder, name));
  if (!existsSync(folder)) throw new UserError(`${folder} is gone. If it has moved, import it from its new place.`);
  if (has('policy.json') || isPlanFolder(folder)) return;
  if (has('config.json') && has('status.json'))
    throw new UserError(`${folder} is a run, not a policy. Export it first.`);
}
