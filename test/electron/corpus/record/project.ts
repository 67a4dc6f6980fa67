import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { readObject } from '../../../../electron/compiler/objects/read-object';
import { findCompiler } from '../../../../electron/compiler/toolchain';
import { shellQuote } from '../../../../shared/shell-quote';
import { CLI } from '../../../support/cli';
import { tempFolder } from '../../../support/temp';

export const clang = (await findCompiler()).path;

const SOURCES = {
  // Inlining `report` makes the object larger, so the guard keeps the plain one.
  'main.c': `int printf(const char *, ...); int area(int); int twice(int);
    static void report(int x) { printf("%d %d ", x, x * x); printf("%d %d\\n", x + 7, x / 3); }
    int main(int argc, char **argv) { report(argc); report(area(argc + 2)); report(twice(argc)); return 0; }`,
  // Each call folds to a constant, which the heuristic does not foresee.
  'area.c': `static int fold(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i * i % 7 + sum / 3 - (sum ^ i) % 5; return sum; }
    int area(int side) { return side * side + fold(2) + fold(3); }`,
  'twice.c': 'int twice(int x) { return 2 * x; }',
};

/** Small sources in a folder whose name has a space and an accent, and a corpus beside it. */
export function project(files: Record<string, string> = {}) {
  const top = tempFolder();
  const [cwd, corpus] = ['mon projet é', 'mon corpus é'].map((name) => path.join(top, name));
  mkdirSync(cwd);
  const write = (name: string, text: string) => writeFileSync(path.join(cwd, name), text);
  for (const [name, text] of Object.entries({ ...SOURCES, ...files })) write(name, text);
  const bytes = (name: string) => readFileSync(path.join(cwd, name));
  /** Runs a script whose `cc` is clang behind `whittle cc` with these options, or alone without any. Gives its stderr. */
  async function build(script: string, options?: string[], compiler = clang): Promise<string> {
    const launcher = options ? [process.execPath, CLI, 'cc', ...options, '--'] : [];
    return (await execa('sh', ['-ec', `cc() { ${shellQuote([...launcher, compiler])} "$@"; }\n${script}`], { cwd }))
      .stderr;
  }
  return {
    cwd,
    corpus,
    write,
    bytes,
    build,
    record: (script: string, compiler?: string) => build(script, ['--record', corpus], compiler),
    text: (name: string) => readObject(bytes(name)).text,
  };
}
