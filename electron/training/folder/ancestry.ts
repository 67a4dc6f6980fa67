import path from 'node:path';
import * as z from 'zod';
import type { Split } from '../../../shared/run-records';
import { ifPresent, readJson, writeWhole } from '../../files';
import { folderOfPolicy } from '../../policy/policy-name';
import { RunFolder } from './run-folder';

const ANCESTRY_FILE = 'ancestry.json';

/**
 * What a policy and all that it came from have seen: hashes of the modules' sources, or their names where a run recorded
 * no sources. It is not `complete` when one of those policies came with no such record.
 */
const ancestrySchema = z.object({
  version: z.literal(1),
  complete: z.boolean(),
  train: z.array(z.string()),
  validation: z.array(z.string()),
});
export type Ancestry = z.infer<typeof ancestrySchema>;

const UNKNOWN: Ancestry = { version: 1, complete: false, train: [], validation: [] };

/** Of an exported policy, or of a checkpoint that lies in its run. */
export async function ancestryOfPolicy(folder: string, descendants: string[] = []): Promise<Ancestry> {
  const stored = await readAncestry(folderOfPolicy(folder));
  if (stored) return stored;
  const run = new RunFolder(path.join(folder, '..', '..'));
  const isCheckpoint = run.checkpoint(Number(path.basename(folder))) === path.resolve(folder);
  return isCheckpoint && !descendants.includes(run.root) ? ancestryOfRun(run, descendants) : UNKNOWN;
}

/** Of any checkpoint of the run. */
export async function ancestryOfRun(run: RunFolder, descendants: string[] = []): Promise<Ancestry> {
  const setup = await run.setup();
  if (!setup) return UNKNOWN;
  const { initialPolicy } = await run.config();
  const inherited = initialPolicy === undefined ? undefined : await inheritedAncestry(run, initialPolicy, descendants);
  const seen = (split: Split & keyof Ancestry): string[] => {
    const own = setup.modules.filter((module) => module.split === split).map(({ source, name }) => source ?? name);
    return [...new Set([...(inherited?.[split] ?? []), ...own])];
  };
  return { version: 1, complete: inherited?.complete ?? true, train: seen('train'), validation: seen('validation') };
}

/** Of the policy that the run went on from. */
export async function inheritedAncestry(run: RunFolder, policy: string, descendants: string[] = []): Promise<Ancestry> {
  return (await readAncestry(run.root)) ?? ancestryOfPolicy(policy, [...descendants, run.root]);
}

/** In a run's folder it is that of the initial policy, which may not be there later. */
export function writeAncestry(folder: string, ancestry: Ancestry): Promise<void> {
  return writeWhole(path.join(folder, ANCESTRY_FILE), `${JSON.stringify(ancestry)}\n`);
}

function readAncestry(folder: string): Promise<Ancestry | undefined> {
  return ifPresent(readJson(path.join(folder, ANCESTRY_FILE), ancestrySchema));
}
