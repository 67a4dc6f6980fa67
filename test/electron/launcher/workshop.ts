import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { readObject } from '../../../electron/compiler/objects/read-object';
import { findCompiler } from '../../../electron/compiler/toolchain';
import type { Policy } from '../../../electron/policy/policy';
import { savePolicy } from '../../../electron/policy/policy-file';
import { whittle } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { constantPolicy } from '../policy/constant-policy';

export const clang = (await findCompiler()).path;

export async function policyFolder(policy: Policy): Promise<string> {
  const folder = path.join(tempFolder(), 'ma règle');
  await savePolicy(folder, policy);
  return folder;
}

export const always = await policyFolder(constantPolicy(true));
export const never = await policyFolder(constantPolicy(false));

const SOURCES = {
  // The heuristic keeps `report` apart, and inlining it makes the object larger.
  'grows.c': `#include "shapes.h"
    int printf(const char *, ...);
    static void report(int x) { printf("%d %d ", x, x * x); printf("%d %d\\n", x + 7, x / 3); }
    int main(int argc, char **argv) { report(argc); report(area(argc + 2)); report(argc * 9); return 0; }`,
  // Each call folds to a constant, which the heuristic does not foresee.
  'shrinks.c': `#include "shapes.h"
    static int fold(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i * i % 7 + sum / 3 - (sum ^ i) % 5; return sum; }
    int area(int side) { return side * side + fold(2) + fold(3); }`,
  'shapes.h': 'int area(int side);',
};

/** A folder of small C sources, with ways to compile them. `flags` are the launcher's own. */
export function workshop(files: Record<string, string> = {}, flags: string[] = []) {
  const cwd = tempFolder();
  for (const [name, text] of Object.entries({ ...SOURCES, ...files })) writeFileSync(path.join(cwd, name), text);
  const bytes = (name: string) => readFileSync(path.join(cwd, name));
  return {
    cwd,
    bytes,
    text: (name: string) => readObject(bytes(name)).text,
    plain: (line: string, ...more: string[]) => execa(clang, [...line.split(' '), ...more], { cwd, reject: false }),
    run: (name: string) => execa(path.join(cwd, name)).then(({ stdout }) => stdout),
    cc: (policy: string, line: string, { compiler = clang, input = undefined as string | undefined, env = {} } = {}) =>
      whittle(['cc', '--policy', policy, ...flags, '--', compiler, ...line.split(' ')], { cwd, input, env }),
  };
}
