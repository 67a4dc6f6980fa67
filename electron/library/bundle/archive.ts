// A bundle is a gzipped tar of one folder of plain files. It may be a stranger's.
import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import * as tar from 'tar';
import { BUNDLE_LIMITS } from '../../../shared/bundle';
import type { CallContext } from '../../../shared/call';
import { countOf } from '../../../shared/corpus';
import { messageOf, UserError } from '../../../shared/errors';
import { faultInName } from '../../corpus/description';
import { explainWriting } from '../../files';

export const TOP_FOLDER = 'run';

/** Counts files against the limits, and says so once they are past one. */
export class SizeLimit {
  private files = 0;
  private bytes = 0;

  add(bytes: number): string | undefined {
    this.bytes += bytes;
    if (this.bytes > BUNDLE_LIMITS.gibibytes * 2 ** 30) return `it is past the limit of ${BUNDLE_LIMITS.gibibytes} GiB`;
    return ++this.files > BUNDLE_LIMITS.files
      ? `it is past the limit of ${countOf(BUNDLE_LIMITS.files, 'file')}`
      : undefined;
  }
}

/** Packs the `TOP_FOLDER` of `cwd`. */
export function writeArchive(cwd: string, file: string, signal: AbortSignal): Promise<void> {
  const archive = tar.create({ cwd, gzip: true, portable: true, strict: true }, [TOP_FOLDER]);
  return pipeline(archive, createWriteStream(file), { signal });
}

/** Reads the whole bundle once before it writes anything, so that a bad one cannot even fill the disk. */
export async function extractArchive(file: string, folder: string, context: CallContext): Promise<void> {
  await read(file, 'Checking the bundle', context, (filter) => new tar.Parser({ strict: true, filter }), false);
  const options = { cwd: folder, strip: 1, strict: true, preserveOwner: false };
  await read(file, 'Unpacking', context, (filter) => new tar.UnpackSync({ ...options, filter }), true);
}

async function read(
  file: string,
  activity: string,
  { signal, report }: CallContext,
  parserWith: (filter: (name: string, entry: unknown) => boolean) => tar.Parser,
  writes: boolean,
): Promise<void> {
  const [limit, { size }] = [new SizeLimit(), await stat(file)];
  let fault: unknown = new SizeLimit().add(size);
  const parser = parserWith((name, found) => {
    const entry = found as tar.ReadEntry;
    fault ??= faultInEntry(name, entry) ?? limit.add(entry.size);
    // The defaults then apply, so nothing comes out executable.
    entry.mode = undefined;
    return writes && !fault;
  });
  parser.on('error', (error) => (fault ??= error));
  let done = 0;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    signal.throwIfAborted();
    if (fault) break;
    parser.write(chunk);
    report({ activity, done: (done += chunk.length), total: size });
  }
  if (!fault) parser.end();
  if (!fault) return;
  const explained = explainWriting(fault, 'the run');
  if (explained instanceof UserError) throw explained;
  throw new UserError(`${file} is not a usable bundle: ${messageOf(fault)}. Have it made again with "whittle bundle".`);
}

function faultInEntry(name: string, { type }: tar.ReadEntry): string | undefined {
  const shown = JSON.stringify(name.slice(0, 200));
  if (type !== 'File' && type !== 'Directory') return `${shown} is a link or a device`;
  return faultInName(name) || name.split('/')[0] !== TOP_FOLDER ? `${shown} lies outside its folder` : undefined;
}
