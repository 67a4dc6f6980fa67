import { rmSync } from 'node:fs';
import { isRoot, onPath, outputOf, say, succeeds } from './system.js';

const canUseApt = isRoot && onPath('apt-get');
export const conda = ['micromamba', 'mamba', 'conda'].find(onPath);
export const CONDA_FORGE = ['--override-channels', '-c', 'conda-forge'];

let areListsFresh = false;

/** Whether Debian offers all of some packages, and set-up is allowed to install them. */
export function aptOffers(...names) {
  if (!canUseApt) return false;
  areListsFresh ||= succeeds('apt-get', ['update', '-qq']);
  const shown = outputOf('apt-cache', ['show', ...names]);
  return names.every((name) => shown.includes(`Package: ${name}\n`));
}

export function aptInstall(names) {
  if (!aptOffers(...names)) return false;
  say(`installing ${names.join(', ')} with apt-get`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return succeeds(
    'apt-get',
    ['install', '-y', '-qq', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300', ...names],
    { env },
  );
}

/** Makes a new conda-forge environment, or leaves nothing. */
export function condaInstall(prefix, specs) {
  if (!conda) return false;
  say(`installing ${specs.map((spec) => spec.split('/').pop()).join(', ')} from conda-forge into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  if (succeeds(conda, ['create', '-y', '-q', '-p', prefix, ...CONDA_FORGE, ...specs])) return true;
  rmSync(prefix, { recursive: true, force: true });
  return false;
}
