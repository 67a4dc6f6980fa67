// `npm run bench [-- name... --flag...]` runs each named test/bench/NAME.bench.ts, or all of them, one after another.
// A benchmark's default export is a `Benchmark`; it gets the flags, and may log its progress to stderr.
import { readdirSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { nodeOptions } from '../../build/node-options.js';
import { tempFolder } from '../support/temp';
import { type Benchmark, formatTable } from './table';

const SUFFIX = '.bench.ts';
const known = readdirSync('test/bench')
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => path.basename(file, SUFFIX));
const args = process.argv.slice(2);
const firstFlag = args.findIndex((arg) => arg.startsWith('-'));
const flags = firstFlag < 0 ? [] : args.splice(firstFlag);

const unknown = args.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark named "${unknown}". Choose from: ${known.join(', ')}.`);
  process.exit(1);
}

console.log(`${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node ${process.versions.node}`);
for (const name of args.length > 0 ? args : known) {
  process.env.WHITTLE_HOME = tempFolder();
  // Built into dist/, where the source that it imports expects to be.
  const outfile = path.resolve(`dist/${name}.bench.js`);
  const entryPoints = [`test/bench/${name}${SUFFIX}`];
  await build({ ...nodeOptions, entryPoints, outfile, outdir: undefined, splitting: false, packages: 'external' });
  const benchmark = (await import(pathToFileURL(outfile).href)).default as Benchmark;
  rmSync(outfile);
  for (const table of [await benchmark(flags)].flat()) console.log(`\n${formatTable(table)}`);
}
