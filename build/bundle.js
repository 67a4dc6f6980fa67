// Bundles the Node side into one flat folder, so that entries find each other by name.
import { existsSync } from 'node:fs';
import { build } from 'esbuild';

const entries = { whittle: 'electron/cli/whittle.ts', worker: 'electron/runs/worker.ts' };

await build({
  entryPoints: Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file))),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // CommonJS dependencies call require() for Node's own modules.
  banner: { js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);" },
});
