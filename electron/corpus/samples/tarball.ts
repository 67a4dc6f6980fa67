import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import * as tar from 'tar';
import { UserError } from '../../../shared/errors';
import { attempt } from '../../compiler/subprocess';
import { withTempFolder } from '../../files';

export interface Pin {
  package: string;
  integrity: string;
  /** Where the library lies in the tarball. */
  folder: string;
}

/** Fetches a package through the user's own npm, and so through their registry and cache. Nothing in it is run. */
export function fetchTarball(pin: Pin, signal?: AbortSignal): Promise<Buffer> {
  return withTempFolder('sample', async (scratch) => {
    // Under `npm pack --dry-run` or `--pack-destination`, those settings would be inherited.
    const args = [
      'pack',
      pin.package,
      '--ignore-scripts',
      '--prefer-offline',
      '--dry-run=false',
      '--pack-destination',
      scratch,
    ];
    const { failure, stderr } = await attempt('npm', [...args, '--loglevel=error'], {
      cwd: scratch,
      signal,
      timeoutSeconds: 300,
    });
    signal?.throwIfAborted();
    if (failure)
      throw new UserError(`npm ${failure} while fetching ${pin.package}. Check npm and the network.\n${stderr}`.trim());
    const [name] = await readdir(scratch);
    const tarball = await readFile(path.join(scratch, name));
    if (`sha512-${createHash('sha512').update(tarball).digest('base64')}` !== pin.integrity) {
      throw new UserError(
        `The registry's ${pin.package} is not the one that Whittle pins. Check which registry npm uses.`,
      );
    }
    return tarball;
  });
}

/** Writes the library's files, its licence among them, and gives their paths within `destination`. */
export async function unpackLibrary(tarball: Buffer, { folder }: Pin, destination: string): Promise<string[]> {
  await mkdir(destination, { recursive: true });
  const files: string[] = [];
  const filter = (name: string): boolean => {
    if (!name.startsWith(`${folder}/`)) return false;
    files.push(name.slice(folder.length + 1));
    return true;
  };
  const strip = folder.split('/').length;
  await pipeline(
    Readable.from(tarball),
    tar.extract({ cwd: destination, strip, filter, strict: true, preserveOwner: false }),
  );
  return files;
}
