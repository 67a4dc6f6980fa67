import { randomBytes } from 'node:crypto';
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import type { RunConfig } from '../../shared/run-config';
import { savePolicy } from '../policy/policy-file';
import { storeLogin } from '../rollouts/cluster/logins';
import { ancestryOfPolicy, writeAncestry } from '../training/folder/ancestry';
import { type StoredLabels, writeLabels } from '../training/folder/labels';
import { RunFolder } from '../training/folder/run-folder';
import { loadInitialPolicy } from '../training/initial-policy';
import { placeOf, type RunPlace, runsFolder } from './registry';

const INITIAL_POLICY = 'initial-policy';

/** Makes a queued run in the data folder. It keeps a copy of its initial policy, so a fork outlives its parent. */
export async function createRun(config: RunConfig, labels: StoredLabels): Promise<RunPlace> {
  const parent = config.initialPolicy && path.resolve(config.initialPolicy);
  const initial = parent
    ? { policy: await loadInitialPolicy(parent, config), ancestry: await ancestryOfPolicy(parent) }
    : undefined;
  const name = folderName(labels.name);
  const root = path.join(runsFolder(), name);
  // A hidden folder is not listed, so the run appears whole or not at all.
  const hidden = path.join(runsFolder(), `.${name}`);
  try {
    const run = await RunFolder.create(hidden, {
      ...config,
      corpora: config.corpora.map((corpus) => ({ ...corpus, path: path.resolve(corpus.path) })),
      redis: config.redis && (await storeLogin(config.redis)),
      initialPolicy: initial && path.join(root, INITIAL_POLICY),
    });
    if (initial) {
      await savePolicy(run.file(INITIAL_POLICY), initial.policy);
      await writeAncestry(run.file(INITIAL_POLICY), initial.ancestry);
    }
    await writeLabels(hidden, labels);
    await rename(hidden, root);
  } finally {
    await rm(hidden, { recursive: true, force: true });
  }
  return placeOf(root);
}

function folderName(runName: string): string {
  const words = runName
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['run'];
  return `${words.join('-').slice(0, 48)}-${randomBytes(4).toString('hex')}`;
}
