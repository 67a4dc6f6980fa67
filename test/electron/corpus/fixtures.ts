import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readObject } from '../../../electron/compiler/objects/read-object';
import { run } from '../../../electron/compiler/subprocess';
import { findCompiler } from '../../../electron/compiler/toolchain';
import { extractCorpus, type ExtractRequest } from '../../../electron/corpus/extract/extract';
import type { CorpusModule } from '../../../electron/corpus/module';
import { scanCorpus } from '../../../electron/corpus/scan';
import { tempFolder } from '../../support/temp';

export const compiler = await findCompiler();

/** C with calls for the inliner to decide on. It needs no headers, so it compiles for any target. */
export function callingSource(name: string): string {
  return `int sink(int);
static int scale(int x, int by) { return by > 2 ? sink(x) * by : x + by; }
static int twice(int x) { return scale(x, 2) + scale(sink(x), 5); }
int ${name}(int x) { return twice(x) + twice(x + ${name.length}) + scale(x, x); }
`;
}

/** A new folder with these files in it. Its name has a space and an accent, as users' folders do. */
export function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = path.join(tempFolder(), 'mon projét');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** The same, with `a.c` and a compilation database of these entries. */
export function projectWith(entries: object[], files: Record<string, string> = {}): string {
  const project = folderWith({ 'a.c': callingSource('a'), ...files });
  const database = entries.map((entry) => ({ directory: project, file: 'a.c', ...entry }));
  writeFileSync(path.join(project, 'compile_commands.json'), JSON.stringify(database));
  return project;
}

export function clang(cwd: string, ...args: string[]): Promise<string> {
  return run(compiler.path, args, { cwd });
}

export async function extract(inputs: string | string[], request: Partial<ExtractRequest> = {}) {
  const context = { signal: new AbortController().signal, report() {} };
  const report = await extractCorpus({ inputs: [inputs].flat(), out: tempFolder(), compiler, ...request }, context);
  const { modules, hasThinlto } = await scanCorpus(report.root, { compiler });
  return {
    ...report,
    hasThinlto,
    modules,
    names: modules.map(({ name }) => name),
    reasons: Object.fromEntries(report.skipped.map(({ name, reason }) => [name, reason])),
    warned: Object.fromEntries(report.warnings.map(({ message, modules: names }) => [message, names])),
  };
}

export function textOf(object: string): number {
  return readObject(readFileSync(object)).text;
}

/** The size that a module compiles to with its own flags. */
export async function compiledSize({ flags, bitcode }: CorpusModule): Promise<number> {
  const folder = tempFolder();
  await clang(folder, ...flags, '-x', 'ir', bitcode, '-o', 'module.o');
  return textOf(path.join(folder, 'module.o'));
}
