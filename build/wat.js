// `import bytes from './x.wat'` gives the assembled WebAssembly module, in the bundle and in tests alike.
import { readFile } from 'node:fs/promises';

async function assemble(file) {
  const wabt = await (await import('wabt')).default();
  const module = wabt.parseWat(String(file), await readFile(file, 'utf8'), { simd: true, bulk_memory: true });
  module.validate();
  const base64 = Buffer.from(module.toBinary({}).buffer).toString('base64');
  return `export default new Uint8Array(Buffer.from('${base64}', 'base64'));`;
}

export const watForEsbuild = {
  name: 'wat',
  setup: (build) => build.onLoad({ filter: /\.wat$/ }, async ({ path }) => ({ contents: await assemble(path) })),
};

export const watForVite = {
  name: 'wat',
  enforce: 'pre',
  load: (id) => (id.endsWith('.wat') ? assemble(id) : undefined),
};

/** Node's own hook, for `module.register`. */
export async function load(url, context, next) {
  if (!url.endsWith('.wat')) return next(url, context);
  return { format: 'module', shortCircuit: true, source: await assemble(new URL(url)) };
}
