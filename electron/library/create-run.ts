import { randomBytes } from 'node:crypto';
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import type { RunConfig } from '../../shared/run-config';
import { writePlan } from '../policy/plan/plan-folder';
import { savePolicy } from '../policy/policy-file';
import { resolvePolicy } from '../policy/policy-name';
import { isPlan } from '../policy/policy-or-plan';
import { isForeign, splitSelector, withSelector } from '../policy/tflite/foreign-model';
import { writePolicyFolder } from '../policy/tflite/policy-folder';
import { searcherOf } from '../problems/learner-registry';
import { storeLogin } from '../rollouts/cluster/logins';
import { ancestryOfPolicy, writeAncestry } from '../training/folder/ancestry';
import { type StoredLabels, writeLabels } from '../training/folder/labels';
import { RunFolder } from '../training/folder/run-folder';
import { loadInitialPolicy, loadSearchStart } from '../training/initial-policy';
import { placeOf, type RunPlace, runsFolder } from './registry';

export const INITIAL_POLICY = 'initial-policy';

/** What a run's config calls its own copy of an initial policy. */
export function copiedAs(policy: string): string {
  return withSelector(INITIAL_POLICY, splitSelector(policy).selector);
}

/** Makes a queued run in the data folder. It keeps a copy of its initial policy, so a fork outlives its parent. */
export async function createRun(config: RunConfig, labels: StoredLabels): Promise<RunPlace> {
  const parent = config.initialPolicy && resolvePolicy(config.initialPolicy);
  const copyInitial = parent ? await copierOf(parent, config) : undefined;
  const name = folderName(labels.name);
  const root = path.join(runsFolder(), name);
  // A hidden folder is not listed, so the run appears whole or not at all.
  const hidden = path.join(runsFolder(), `.${name}`);
  try {
    const run = await RunFolder.create(hidden, {
      ...config,
      corpora: config.corpora.map((corpus) => ({ ...corpus, path: path.resolve(corpus.path) })),
      testCorpora: config.testCorpora?.map((folder) => path.resolve(folder)),
      redis: config.redis && (await storeLogin(config.redis)),
      initialPolicy: parent && copiedAs(parent),
    });
    await copyInitial?.(run.file(INITIAL_POLICY));
    await writeLabels(hidden, labels);
    await rename(hidden, root);
  } finally {
    await rm(hidden, { recursive: true, force: true });
  }
  return placeOf(root);
}

export async function copierOf(parent: string, config: RunConfig): Promise<(folder: string) => Promise<void>> {
  const policy = await (searcherOf(config) ? loadSearchStart : loadInitialPolicy)(parent, config);
  if (isPlan(policy)) return (folder) => writePlan(folder, policy);
  const ancestry = await ancestryOfPolicy(parent);
  return async (folder) => {
    await (isForeign(policy) ? writePolicyFolder(folder, policy) : savePolicy(folder, policy));
    await writeAncestry(folder, ancestry);
  };
}

export function folderName(runName: string): string {
  const words = runName
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['run'];
  return `${words.join('-').slice(0, 48)}-${randomBytes(4).toString('hex')}`;
}
