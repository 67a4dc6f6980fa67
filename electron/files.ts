import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { messageOf, UserError } from '../shared/errors';

/** UTF-8, less any byte-order mark. */
export async function readText(file: string): Promise<string> {
  return new TextDecoder().decode(await readFile(file));
}

export async function readJson<T>(file: string, schema: z.ZodType<T>): Promise<T> {
  const text = await readText(file);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UserError(`${file} is not valid UTF-8 JSON: ${messageOf(error)}. Correct it and try again.`);
  }
  return validate(value, schema, file);
}

export function validate<T>(value: unknown, schema: z.ZodType<T>, source: string): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new UserError(`Correct ${source} and try again:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

/** A reader sees the old file or the new one, never a part. */
export async function writeWhole(file: string, content: string | Uint8Array): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, typeof content === 'string' ? content : Buffer.from(content));
}

export async function writeJson(file: string, value: unknown): Promise<void> {
  await writeWhole(file, `${JSON.stringify(value, null, 2)}\n`);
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
