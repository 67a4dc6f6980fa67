import path from 'node:path';
import { watForEsbuild } from './wat.js';

export const root = path.resolve(import.meta.dirname, '..');

/** esbuild's options for all that runs in Node. The output is one flat folder, so that entries find each other by name. */
export const nodeOptions = {
  absWorkingDir: root,
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // The rest are optional native addons of `ws` and Piscina.
  external: ['electron', 'bufferutil', 'utf-8-validate', '@napi-rs/nice'],
  // BullMQ's packer, in the build that does not look for a native addon.
  alias: { msgpackr: 'msgpackr/index-no-eval' },
  plugins: [watForEsbuild],
  // CommonJS dependencies use require() and __filename.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
};
