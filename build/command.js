// Builds the `whittle` command and its launcher. `whittle cc` starts once for every source, so all here serves a quick start.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build } from 'esbuild';
import { nodeOptions, root } from './node-options.js';

const dist = path.join(root, 'dist');

/** `modules` are the other bundles, by name. A dynamic import of one of them loads that bundle. */
export async function buildCommand(modules) {
  const toModule = ({ kind, path: file }) => {
    const name = path.basename(file);
    return kind === 'dynamic-import' && name in modules ? { path: `./${name}.js`, external: true } : undefined;
  };
  const commonJs = {
    ...nodeOptions,
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    splitting: false,
    plugins: [
      ...nodeOptions.plugins,
      { name: 'modules', setup: (bundle) => bundle.onResolve({ filter: /^\./ }, toModule) },
    ],
    banner: {},
    define: { 'import.meta.dirname': '__dirname' },
  };
  // V8 checks only the length of the source, so it might take the bytecode of an earlier build.
  for (const name of readdirSync(dist).filter((name) => name.endsWith('.bytecode'))) rmSync(path.join(dist, name));
  await Promise.all([
    build({
      ...commonJs,
      entryPoints: { whittle: 'electron/cli/whittle.ts', bytecode: 'electron/launcher/bytecode.ts' },
    }),
    build({
      ...commonJs,
      entryPoints: { cc: 'electron/cli/commands/cc.ts' },
      minifyWhitespace: true,
      // A script that comes from bytecode cannot import, so it requires.
      supported: { 'dynamic-import': false },
    }),
  ]);
  // Build files hold this name.
  writeFileSync(path.join(dist, 'whittle.js'), "#!/usr/bin/env node\nimport './whittle.cjs';\n", { mode: 0o755 });
  storeBytecode(path.join(dist, 'cc.cjs'));
}

function storeBytecode(bundle) {
  const { bytecodeFile, scriptOf } = createRequire(bundle)('./bytecode.cjs');
  // Left to itself, V8 compiles a function only when it is first called.
  setFlagsFromString('--no-lazy');
  const script = scriptOf(bundle);
  setFlagsFromString('--lazy');
  writeFileSync(bytecodeFile(bundle), script.createCachedData());
}
