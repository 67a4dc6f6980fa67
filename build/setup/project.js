import { existsSync, readFileSync } from 'node:fs';
import { say, succeeds } from './system.js';

/** The oldest Node that the build tools run on. */
const OLDEST_NODE = '20.19';

function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

function areDependenciesInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([folder, { version, optional, devOptional }]) =>
      !folder || optional || devOptional || installed[folder]?.version === version,
  );
}

/** Installs the locked dependencies unless they are there, and builds dist/. */
export function installAndBuild() {
  if (process.platform === 'win32')
    throw new Error('On Windows, Whittle runs inside WSL. Run "wsl --install", then start it there.');
  if (process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0) {
    throw new Error(`Whittle needs Node ${OLDEST_NODE} or later, and this is ${process.versions.node}.`);
  }
  if (!areDependenciesInstalled()) {
    say('installing dependencies');
    // `npm install --global GIT_URL` hands its own settings down to this install.
    const here = ['--global=false', '--prefix', process.cwd(), '--include=dev'];
    if (
      !succeeds('npm', [
        'install',
        ...here,
        '--no-save',
        '--ignore-scripts',
        '--no-audit',
        '--no-fund',
        '--loglevel=error',
      ])
    ) {
      throw new Error('npm could not install the dependencies. Its reason is above.');
    }
  }
  if (!succeeds(process.execPath, ['build/bundle.js'])) throw new Error('The build failed. Its reason is above.');
}
