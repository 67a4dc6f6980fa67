import { existsSync } from 'node:fs';
import { ConsentNeeded, type Risk } from '../shared/consent';
import { hash } from './file-identity';
import { writeJson } from './files';
import { homePath } from './paths';

/** Throws `ConsentNeeded` for the risks that the user has not agreed to. Call it before anything is run or written. */
export function requireConsent(risks: readonly Risk[]): void {
  const open = risks.filter((risk) => !existsSync(grantFile(risk)));
  if (open.length > 0) throw new ConsentNeeded(open);
}

export async function grantConsent(risks: readonly Risk[]): Promise<void> {
  for (const risk of risks) await writeJson(grantFile(risk), { version: 1, ...risk });
}

/** In the data folder, so that consent never travels with a run or a corpus. */
function grantFile({ origin, effect, words }: Risk): string {
  return homePath('consent', `${hash(JSON.stringify([origin, effect, words]), 64)}.json`);
}
