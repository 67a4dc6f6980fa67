// Builds dist/. With --node it builds only what runs in Node, which takes a moment.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { nodeOptions, root } from './node-options.js';

const entries = { whittle: 'electron/cli/whittle.ts', worker: 'electron/runs/worker.ts', desktop: 'electron/desktop/main.ts' };
const has = (file) => existsSync(path.join(root, file));

await build({ ...nodeOptions, entryPoints: Object.fromEntries(Object.entries(entries).filter(([, file]) => has(file))) });
if (has('build/samples.js')) await import('./samples.js');

if (!process.argv.includes('--node')) {
  // A sandboxed preload must be one CommonJS file.
  await build({
    absWorkingDir: root, entryPoints: ['electron/desktop/preload.ts'], outfile: 'dist/preload.cjs',
    bundle: true, format: 'cjs', external: ['electron'],
  });
  const [vite, react] = await Promise.all([import('vite'), import('@vitejs/plugin-react')]);
  if (has('renderer/index.html')) await vite.build({
    configFile: false,
    root: path.join(root, 'renderer'),
    base: './',
    logLevel: 'warn',
    plugins: [react.default()],
    build: { outDir: path.join(root, 'dist/renderer'), emptyOutDir: true, chunkSizeWarningLimit: 2000, reportCompressedSize: false },
  });
}
