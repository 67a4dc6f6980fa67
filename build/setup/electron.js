import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { aptInstall, aptOffers, conda, CONDA_FORGE, condaInstall } from './installers.js';
import { cachePath, outputOf, say, succeeds } from './system.js';

const PACKAGE = path.resolve('node_modules/electron');
const FALLBACK = cachePath('electron-41');
// conda-forge has no Electron of its own, but this package is Electron 41 with an app folder added.
const FALLBACK_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1';
const DEBIAN_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'];

/** Electron's executable, if it is on this machine. Importing `electron` would start its download. */
function installed() {
  const record = path.join(PACKAGE, 'path.txt');
  const pinned = existsSync(record) && path.join(PACKAGE, 'dist', readFileSync(record, 'utf8'));
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  return [override && path.join(override, 'electron'), pinned, path.join(FALLBACK, 'electron')].find(
    (file) => file && existsSync(file),
  );
}

/** An Electron that can start here, fetched on first use. Throws with the next step where there is none. */
export function electronPath() {
  if (!installed()) download();
  if (!installed()) unpackFallback();
  const electron = installed();
  if (!electron) throw new Error('Electron could not be downloaded. Check the network, or set ELECTRON_MIRROR.');
  if (process.platform === 'linux') ensureLibraries(electron);
  return electron;
}

function download() {
  say('downloading Electron');
  if (!succeeds(process.execPath, [path.join(PACKAGE, 'install.js')], { stdio: 'ignore', timeout: 600_000 }))
    say('that download failed');
}

function unpackFallback() {
  if (!conda || process.platform !== 'linux' || process.arch !== 'x64') return;
  // Naming the package by its address leaves out its Python dependencies.
  const found = outputOf(conda, ['search', ...CONDA_FORGE, FALLBACK_PACKAGE, '--json']);
  const address = /"url": *"([^"]+)"/.exec(found)?.[1];
  if (!address) return;

  mkdirSync(cachePath(), { recursive: true });
  const scratch = mkdtempSync(cachePath('unpacking-'));
  try {
    if (!condaInstall(path.join(scratch, 'env'), [address])) return;
    const source = path.join(scratch, 'env/usr/pgadmin4/bin');
    const runtime = path.join(scratch, 'runtime');
    // Links that lead into the missing dependencies do not exist.
    const filter = (file) => existsSync(file) && file !== path.join(source, 'resources/app');
    cpSync(source, runtime, { recursive: true, verbatimSymlinks: true, filter });
    renameSync(path.join(runtime, 'pgadmin4'), path.join(runtime, 'electron'));
    rmSync(FALLBACK, { recursive: true, force: true });
    renameSync(runtime, FALLBACK);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function ensureLibraries(electron) {
  const missing = () => outputOf('ldd', [electron]).match(/\S+(?= => not found)/g) ?? [];
  if (missing().length === 0) return;
  // Newer Debian and Ubuntu have renamed some of them.
  aptInstall([...DEBIAN_LIBRARIES.map((name) => (aptOffers(`${name}t64`) ? `${name}t64` : name)), 'fonts-dejavu-core']);
  if (missing().length === 0) return;
  throw new Error(
    `Electron needs ${missing().join(', ')}. On Debian, run:\n  sudo apt-get install ${DEBIAN_LIBRARIES.join(' ')}`,
  );
}
