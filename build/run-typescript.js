// `node build/run-typescript.js FILE ARGS...` bundles a TypeScript script and runs it: Node 20 cannot strip types.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { nodeOptions, root } from './node-options.js';

const [file] = process.argv.splice(2, 1);
const outfile = path.join(root, 'dist', `script-${process.pid}.js`);
await build({
  ...nodeOptions,
  entryPoints: [file],
  outfile,
  outdir: undefined,
  splitting: false,
  packages: 'external',
});
process.on('exit', () => rmSync(outfile, { force: true }));
await import(pathToFileURL(outfile).href);
