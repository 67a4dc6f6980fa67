// `npm run package` builds this system's installable app into release/. With --dir it stops at the unpacked app;
// with --test it also runs the window tests against that, and hands them any further arguments.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ensureClang } from './setup/clang.js';
import { electronPath } from './setup/electron.js';
import { installAndBuild } from './setup/project.js';
import { main, succeeds } from './setup/system.js';
import { ensureVirtualDisplay } from './setup/test-tools.js';

const [mode, ...testArgs] = process.argv.slice(2);

const UNPACKED_APP =
  process.platform === 'darwin'
    ? `release/mac${process.arch === 'arm64' ? '-arm64' : ''}/Whittle.app/Contents/MacOS/Whittle`
    : `release/linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked/whittle`;

/** On Linux, the runtime that set-up found, since the pinned one may be out of reach. */
function runtimeOptions() {
  if (process.platform !== 'linux') return [];
  const folder = path.dirname(electronPath());
  return [
    `-c.electronDist=${folder}`,
    `-c.electronVersion=${readFileSync(path.join(folder, 'version'), 'utf8').trim()}`,
  ];
}

await main(() => {
  installAndBuild();
  const options = [
    '--config',
    'build/electron-builder.yml',
    '--publish',
    'never',
    ...runtimeOptions(),
    ...(mode ? ['--dir'] : []),
  ];
  if (!succeeds('node_modules/.bin/electron-builder', options))
    throw new Error('electron-builder failed. Its reason is above.');
  if (mode !== '--test') return;

  const problem = ensureClang();
  if (problem) throw new Error(problem);
  ensureVirtualDisplay();
  const env = { ...process.env, WHITTLE_APP: path.resolve(UNPACKED_APP) };
  if (!succeeds('node_modules/.bin/playwright', ['test', ...testArgs], { env, stdio: 'inherit' })) process.exitCode = 1;
});
