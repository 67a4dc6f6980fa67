// Builds dist/. With --node it builds only what runs in Node, which takes a moment.
import { copyFileSync, cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { buildCommand } from './command.js';
import { licenceNotices } from './licences.js';
import { nodeOptions, root } from './node-options.js';
import { packSamples } from './samples.js';

const entryPoints = {
  program: 'electron/cli/program.ts',
  // Piscina starts each thread on the worker.js beside its own code, which then loads the tasks.
  worker: 'node_modules/piscina/dist/worker.js',
  tasks: 'electron/thread/worker.ts',
  watchdog: 'electron/rollouts/watchdog.ts',
  desktop: 'electron/desktop/main.ts',
  // What the launcher imports only when it needs it.
  'compiler-fault': 'electron/launcher/compiler-fault.ts',
  record: 'electron/corpus/record/record.ts',
};
const dist = path.join(root, 'dist');
const liteRt = path.join(root, 'node_modules/@litertjs/core/wasm/litert_wasm_compat_internal');

/** Gives the files that went into it. */
async function buildRenderer() {
  const [vite, react] = await Promise.all([import('vite'), import('@vitejs/plugin-react')]);
  const renderer = path.join(root, 'renderer');
  const { output } = await vite.build({
    configFile: false,
    root: renderer,
    base: './',
    logLevel: 'warn',
    plugins: [react.default()],
    build: {
      outDir: path.join(dist, 'renderer'),
      emptyOutDir: true,
      chunkSizeWarningLimit: 2000,
      reportCompressedSize: false,
    },
  });
  const sources = output.flatMap((file) => file.moduleIds ?? file.originalFileNames);
  return sources.filter((id) => !id.startsWith('\0')).map((id) => path.resolve(renderer, id));
}

/** A sandboxed preload must be one CommonJS file. */
function buildPreload() {
  const outfile = path.join(dist, 'preload.cjs');
  return build({
    entryPoints: [path.join(root, 'electron/desktop/preload.ts')],
    outfile,
    bundle: true,
    format: 'cjs',
    external: ['electron'],
  });
}

/** It runs other tools' models. The script is CommonJS, and looks for the WebAssembly beside itself. */
function copyLiteRt() {
  cpSync(`${liteRt}.js`, path.join(dist, 'litert/litert.cjs'));
  cpSync(`${liteRt}.wasm`, path.join(dist, 'litert', `${path.basename(liteRt)}.wasm`));
}

/** Each folder in a problem's pretrained/ is the policy `builtin:` and its name. */
function copyPretrained() {
  const problems = path.join(root, 'electron/problems');
  const folders = readdirSync(problems).map((name) => path.join(problems, name, 'pretrained'));
  for (const folder of folders.filter(existsSync)) cpSync(folder, path.join(dist, 'builtin'), { recursive: true });
}

function removeOldChunks(outputs) {
  const isOld = (name) => /-[A-Z0-9]{8}\.js$/.test(name) && !(`dist/${name}` in outputs);
  for (const name of readdirSync(dist).filter(isOld)) rmSync(path.join(dist, name));
}

const { metafile } = await build({ ...nodeOptions, entryPoints, metafile: true });
cpSync(path.join(root, 'shared/python'), path.join(dist, 'python'), { recursive: true });
copyLiteRt();
await Promise.all([buildCommand(entryPoints), packSamples()]);
copyPretrained();

if (!process.argv.includes('--node')) {
  const [rendererFiles] = await Promise.all([buildRenderer(), buildPreload()]);
  const nodeFiles = Object.keys(metafile.inputs).map((file) => path.resolve(root, file));
  writeFileSync(path.join(dist, 'third-party-licences.txt'), licenceNotices([...nodeFiles, ...rendererFiles, liteRt]));
  copyFileSync(path.join(root, 'build/icon.png'), path.join(dist, 'icon.png'));
  removeOldChunks(metafile.outputs);
}
