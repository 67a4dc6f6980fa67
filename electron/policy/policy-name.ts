import { readdirSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { distPath } from '../paths';

const PREFIX = 'builtin:';

export function isBuiltIn(policy: string): boolean {
  return policy.startsWith(PREFIX);
}

/** The policies that ship with Whittle, as `--policy` takes them. */
export function builtInNames(): string[] {
  return readdirSync(distPath('builtin')).map((name) => PREFIX + name);
}

export function builtInFor(problem: string): string | undefined {
  return builtInNames().find((name) => name === PREFIX + problem);
}

/** The folder that a policy's name stands for. */
export function folderOfPolicy(policy: string): string {
  if (!isBuiltIn(policy)) return policy;
  if (builtInNames().includes(policy)) return distPath('builtin', policy.slice(PREFIX.length));
  throw new UserError(`There is no ${policy}. Whittle comes with ${builtInNames().join(' and ')}.`);
}

/** A name that means the same from any folder. */
export function resolvePolicy(policy: string, from = '.'): string {
  return isBuiltIn(policy) ? policy : path.resolve(from, policy);
}
