import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { RecentCorpus } from '../../shared/calls/corpus';
import { type FlagRules, flagRulesSchema } from '../../shared/flag-rules';
import { ifPresent, readJson, writeJson } from '../files';
import { inTurn } from '../in-turn';
import { homePath } from '../paths';
import { DESCRIPTION_FILE } from './description';

const KEPT = 50;

const entrySchema = z.object({ root: z.string(), modules: z.number(), flagRules: flagRulesSchema });
type Entry = z.infer<typeof entrySchema>;
const fileSchema = z.object({ version: z.literal(1), corpora: z.array(entrySchema) });

export async function recentCorpora(): Promise<RecentCorpus[]> {
  return (await read()).map((entry) => ({ ...entry, present: existsSync(path.join(entry.root, DESCRIPTION_FILE)) }));
}

export async function lastFlagRules(root: string): Promise<FlagRules | undefined> {
  return (await read()).find((entry) => entry.root === root)?.flagRules;
}

export function rememberCorpus(entry: Entry): Promise<void> {
  return replace(entry.root, [entry]);
}

export function forgetCorpus(root: string): Promise<void> {
  return replace(root, []);
}

async function read(): Promise<Entry[]> {
  return (await ifPresent(readJson(homePath('recent-corpora.json'), fileSchema)))?.corpora ?? [];
}

function replace(root: string, newest: Entry[]): Promise<void> {
  return inTurn('recent corpora', async () => {
    const others = (await read()).filter((entry) => entry.root !== root);
    await writeJson(homePath('recent-corpora.json'), { version: 1, corpora: [...newest, ...others].slice(0, KEPT) });
  });
}
