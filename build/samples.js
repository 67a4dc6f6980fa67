// Puts LevelDB's sources and the program on it in dist/, so that their samples need no network.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import * as tar from 'tar';
import { root } from './node-options.js';

const samples = path.join(root, 'electron/corpus/samples');
const cache = path.join(root, 'node_modules/.cache/whittle');

export async function packSamples() {
  const { leveldb } = JSON.parse(await readFile(path.join(samples, 'catalogue.json'), 'utf8'));
  const cached = path.join(cache, `${leveldb.package}.tar.gz`);
  if (!existsSync(cached)) await repack(leveldb, cached);
  await mkdir(path.join(root, 'dist/samples'), { recursive: true });
  await copyFile(cached, path.join(root, 'dist/samples/leveldb.tar.gz'));
  await copyFile(path.join(root, 'docs/tutorial/keys.cpp'), path.join(root, 'dist/samples/keys.cpp'));
  await copyFile(path.join(samples, 'round-trip.c'), path.join(root, 'dist/samples/round-trip.c'));
}

/** Keeps the library and its licence, which are a tenth of the package. */
async function repack(pin, destination) {
  await mkdir(cache, { recursive: true });
  const scratch = await mkdtemp(path.join(cache, 'sample-'));
  try {
    // The product's own fetcher is used, so that the pin is checked in one place.
    const outfile = path.join(scratch, 'tarball.mjs');
    await build({
      entryPoints: [path.join(samples, 'tarball.ts')],
      outfile,
      bundle: true,
      format: 'esm',
      packages: 'external',
    });
    const { fetchTarball, unpackLibrary } = await import(pathToFileURL(outfile).href);
    await unpackLibrary(await fetchTarball(pin), pin, path.join(scratch, pin.folder));
    const packed = path.join(scratch, 'packed.tar.gz');
    await tar.create({ cwd: scratch, file: packed, gzip: true, portable: true, noMtime: true }, [pin.folder]);
    await rename(packed, destination);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
