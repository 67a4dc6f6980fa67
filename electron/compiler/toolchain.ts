import { realpath } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { UserError } from '../../shared/errors';
import { ifPresent, readJson, writeJson } from '../files';
import { homePath } from '../paths';
import { installCommand } from './toolchain-install';
import { type Probe, probeCompiler } from './toolchain-probe';
import { firstExecutable, installedClangs, locate, searchFolders } from './toolchain-search';

/** A clang that a probe compile has shown to have the advisor channel. */
export interface Compiler {
  path: string;
  /** Such as "22.1.8". */
  version: string;
  /** A hash that differs between any two builds of clang. */
  identity: string;
}

export type ToolName = 'clang++' | 'ld.lld' | 'ld64.lld' | 'wasm-ld' | `llvm-${string}`;

const settingsSchema = z.looseObject({ version: z.literal(1), clang: z.string().optional() });

/** `preferred` (a path or a name on the PATH), else the stored choice, else the newest usable clang. */
export async function findCompiler(preferred?: string): Promise<Compiler> {
  if (preferred) return compilerAt(preferred, 'Name another clang; "whittle doctor" lists the usable ones.');
  const chosen = await chosenCompiler();
  if (chosen) return compilerAt(chosen, 'It is the stored choice: choose again, or run "whittle doctor --use auto".');

  for (const { path, version, identity } of await surveyCompilers()) {
    if (version && identity) return { path, version, identity };
  }
  throw new UserError(`No clang with the advisor channel was found. Install one:\n  ${await installCommand()}`);
}

/** A tool of the compiler's own LLVM release where there is one, else any on the PATH. */
export async function findTool(compiler: Compiler, name: ToolName): Promise<string> {
  const major = parseInt(compiler.version);
  const folders = [path.dirname(compiler.path), ...searchFolders()];
  const realFolder = path.dirname(await realpath(compiler.path));
  const tool = await firstExecutable([
    path.join(realFolder, `${name}-${major}`),
    path.join(realFolder, name),
    ...folders.map((folder) => path.join(folder, `${name}-${major}`)),
    ...folders.map((folder) => path.join(folder, name)),
  ]);
  if (tool) return tool;
  throw new UserError(
    `${name} was not found beside ${compiler.path} or on the PATH. Install it:\n  ${await installCommand(major)}`,
  );
}

/** Every clang on this machine with its probe, newest first. */
export async function surveyCompilers(): Promise<(Probe & { path: string })[]> {
  const probes = await Promise.all(
    (await installedClangs()).map(async (path) => ({ path, ...(await probeCompiler(path)) })),
  );
  return probes.sort((a, b) => (b.version ?? '').localeCompare(a.version ?? '', 'en', { numeric: true }));
}

export async function chosenCompiler(): Promise<string | undefined> {
  return (await ifPresent(readJson(homePath('settings.json'), settingsSchema)))?.clang;
}

/** Stores a usable clang as the default. `undefined` goes back to the newest one. */
export async function chooseCompiler(program: string | undefined): Promise<void> {
  const clang = program && (await findCompiler(program)).path;
  await writeJson(homePath('settings.json'), { version: 1, clang });
}

async function compilerAt(program: string, nextStep: string): Promise<Compiler> {
  const file = await locate(program);
  if (!file) throw new UserError(`There is no program at ${program}. ${nextStep}`);
  const { version, identity, problem } = await probeCompiler(file);
  if (!version || !identity) throw new UserError(`Whittle cannot use ${file}: ${problem}. ${nextStep}`);
  return { path: file, version, identity };
}
