// What a recorded corpus holds beside its modules.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { ifPresent, readJson } from '../files';

const lto = z.enum(['none', 'thin', 'full']);

/** The compile that a module came from. The paths of its source and output are as the command had them. */
const compileSchema = z.object({
  /** The working directory. It is relative to the corpus if it lies in there, as is the next. */
  directory: z.string(),
  /** The top of the build, which the module's name starts from. */
  buildFolder: z.string(),
  source: z.string(),
  /** The program, where one command both compiled and linked. */
  output: z.string(),
  /** How many sources the command compiled. */
  sources: z.int().default(1),
  clang: z.string(),
  lto,
  /** The hash of the object, by which a link finds the module. */
  object: z.string(),
});
export type Compile = z.infer<typeof compileSchema>;

const indexSchema = z.object({ version: z.literal(1), modules: z.record(z.string(), compileSchema) });

/** A module as it was when it was linked, or the hash of a file that was copied in. */
const contentSchema = z.union([z.object({ module: z.string(), object: z.string() }), z.object({ copy: z.hex() })]);
export type Content = z.infer<typeof contentSchema>;

const inputSchema = z.union([
  z.object({ place: z.string(), content: contentSchema }),
  z.object({ place: z.string(), members: z.array(z.object({ name: z.string(), content: contentSchema })) }),
]);
export type RecordedInput = z.infer<typeof inputSchema>;

const linkSchema = z.object({
  kind: z.enum(['executable', 'shared']),
  text: z.number(),
  /** Of a shared library, by which the programs that use it are known. */
  hash: z.hex().optional(),
  linker: z.object({ kind: z.enum(['lld', 'gnu']), path: z.string(), version: z.string() }),
  args: z.array(z.string()),
  inputs: z.array(inputSchema),
  /** The toolchain's and the system's files, which are not copied. */
  systemFiles: z.array(z.string()),
});
export type RecordedLink = z.infer<typeof linkSchema>;

const programSchema = z.object({
  version: z.literal(1),
  directory: z.string(),
  output: z.string(),
  /** A refusal is kept, so that it outlives the build's log. */
  link: z.union([linkSchema, z.object({ refusal: z.string() })]),
});
export type ProgramRecord = z.infer<typeof programSchema>;

/** Follows a module's name: the command that makes its object for an LTO link. */
export const LTO_COMMAND = '.lto.cmd';

export function recordingPath(root: string, ...parts: string[]): string {
  return path.join(root, 'recording', ...parts);
}

export function indexFile(root: string): string {
  return recordingPath(root, 'modules.json');
}

export function programFile(root: string, name: string): string {
  return recordingPath(root, 'programs', `${name}.json`);
}

export function copyFileOf(root: string, hash: string): string {
  return recordingPath(root, 'copies', hash);
}

export function isRecorded(root: string): boolean {
  return existsSync(indexFile(root));
}

/** By module name. */
export async function readCompiles(root: string): Promise<Map<string, Compile>> {
  return new Map(Object.entries((await ifPresent(readJson(indexFile(root), indexSchema)))?.modules ?? {}));
}

export async function programNames(root: string): Promise<string[]> {
  const files = (await ifPresent(readdir(recordingPath(root, 'programs'), { recursive: true }))) ?? [];
  return files.flatMap((file) => /^(.*)\.json$/s.exec(file)?.[1] ?? []).sort();
}

export function readProgram(root: string, name: string): Promise<ProgramRecord> {
  return readJson(programFile(root, name), programSchema);
}

export function contentsOf(inputs: readonly RecordedInput[]): Content[] {
  return inputs.flatMap((input) => ('members' in input ? input.members.map(({ content }) => content) : input.content));
}

/** Each once, in the order of the link. */
export function modulesIn(inputs: readonly RecordedInput[]): string[] {
  return [...new Set(contentsOf(inputs).flatMap((content) => ('module' in content ? content.module : [])))];
}
