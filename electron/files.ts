import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import * as z from 'zod/v4/core';
import en from 'zod/v4/locales/en.js';
import { messageOf, UserError } from '../shared/errors';
import { inTurn } from './in-turn';

const MAX_JSON_MEBIBYTES = 256;
const ISSUES_SHOWN = 10;
const DRAFT = /^\.(.+)\.[0-9a-f]{12}\.draft$/;

const JSON_ADVICE = 'Save it as UTF-8, with straight double quotes, no comments and no comma after a last item.';
const FREE_SPACE = 'Free some space and try again.';
const UNDER_A_FILE = 'a file is where a folder of that path should be. Choose another path.';
const WRITE_FAULTS: Record<string, string | undefined> = {
  ENOSPC: `the disk is full. ${FREE_SPACE}`,
  EDQUOT: `the disk quota is used up. ${FREE_SPACE}`,
  EFBIG: 'a file has reached the size limit. Raise the limit and try again.',
  EROFS: 'it is read-only. Use a folder that can be written, or a copy in one.',
  ENOTDIR: UNDER_A_FILE,
  EEXIST: UNDER_A_FILE,
  EACCES: 'permission is denied. Use a folder that can be written, or a copy in one.',
};

/** UTF-8, less any byte-order mark. */
export async function readText(file: string): Promise<string> {
  return new TextDecoder().decode(await readFile(file));
}

export async function readJson<T>(file: string, schema: z.$ZodType<T>): Promise<T> {
  const stats = await stat(file);
  if (stats.isDirectory() || stats.isCharacterDevice()) throw new UserError(`${file} is not a file. Name a JSON file.`);
  if (stats.size > MAX_JSON_MEBIBYTES * 2 ** 20) {
    throw new UserError(
      `${file} is larger than the limit of ${MAX_JSON_MEBIBYTES} MiB. Check that it is the right file.`,
    );
  }
  const text = await readText(file);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UserError(`${file} is not valid UTF-8 JSON: ${messageOf(error)}. ${JSON_ADVICE}`);
  }
  return validate(value, schema, file);
}

export function validate<T>(value: unknown, schema: z.$ZodType<T>, source: string): T {
  const parsed = z.safeParse(schema, value, { error: en().localeError });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const rest = issues.length > ISSUES_SHOWN ? `\nand ${issues.length - ISSUES_SHOWN} more` : '';
  throw new UserError(
    `Correct ${source} and try again:\n${z.prettifyError({ issues: issues.slice(0, ISSUES_SHOWN) })}${rest}`,
  );
}

/**
 * A reader sees the old file or the new one, never a part. Writes to one file land in the order of the calls.
 * Not write-file-atomic, which takes the short write of a disk that fills up for a whole one.
 */
export function writeWhole(
  file: string,
  content: string | Uint8Array | AsyncIterable<string>,
  mode?: number,
): Promise<void> {
  const draft = path.join(path.dirname(file), `.${path.basename(file)}.${crypto.randomUUID().slice(-12)}.draft`);
  return inTurn(`write ${file}`, async () => {
    try {
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(draft, content, { flush: true, mode });
      await rename(draft, file);
    } catch (error) {
      await rm(draft, { force: true }).catch(() => undefined);
      throw explainWriting(error, file);
    }
  });
}

/** For the draft that a killed `writeWhole` left, the name of the file that it was to become. */
export function targetOfDraft(name: string): string | undefined {
  return DRAFT.exec(path.basename(name))?.[1];
}

/** Says in plain words why `place` cannot be written. An error from another thread has its code in its message only. */
export function explainWriting(error: unknown, place: string): unknown {
  const fault = WRITE_FAULTS[/^(E[A-Z]+):/.exec(messageOf(error))?.[1] ?? ''];
  return fault ? new UserError(`Cannot write ${place}: ${fault}`) : error;
}

/** The last stop of an error that no writer has explained. A denied `open` may have been a read, and is left as it is. */
export function explainFailure(error: unknown): unknown {
  const { code, syscall = '', path: place } = error as NodeJS.ErrnoException;
  if (code === 'ENOTDIR') return new UserError(`Cannot use ${place}: ${UNDER_A_FILE}`);
  const wasWriting = /^(mkdir|mkdtemp|rename)$/.test(syscall) || /^(ENOSPC|EDQUOT|EFBIG|EROFS)$/.test(code ?? '');
  return wasWriting ? explainWriting(error, place ?? 'a file') : error;
}

export async function writeJson(file: string, value: unknown): Promise<void> {
  await writeWhole(file, `${JSON.stringify(value, null, 2)}\n`);
}

/** Lends a new folder in TMPDIR, and removes it afterwards. */
export async function withTempFolder<T>(purpose: string, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(path.join(tmpdir(), `whittle-${purpose}-`)).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(
      `No folder can be made in ${tmpdir()} (${error.code}). Set TMPDIR to a folder that you can write to.`,
    );
  });
  return use(folder).finally(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
}

/** Lends a hidden folder beside `place`, from which a finished file or folder can be renamed to it. */
export async function withFolderBeside<T>(place: string, use: (folder: string) => Promise<T>): Promise<T> {
  try {
    await mkdir(path.dirname(place), { recursive: true });
    const folder = await mkdtemp(path.join(path.dirname(place), '.whittle-'));
    return await use(folder).finally(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  } catch (error) {
    throw explainWriting(error, place);
  }
}

/** The names in a folder, which may not have been made yet. */
export async function namesIn(folder: string): Promise<string[]> {
  return (await ifPresent(readdir(folder))) ?? [];
}

/** Turns "no such file" into `undefined`. */
export async function ifPresent<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
