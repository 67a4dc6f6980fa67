// The Python packages that `npm run test:python` needs. They are too large for `npm test`.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { condaInstall } from '../../build/setup/installers.js';
import { cachePath } from '../../build/setup/system.js';

const PACKAGES = ['python=3.12', 'gymnasium', 'stable-baselines3', 'pytorch-cpu', 'pandas', 'mypy', 'pip'];

/** Installs them from conda-forge the first time, and gives their Python. */
export function researchPython() {
  const prefix = cachePath('research');
  const python = path.join(prefix, 'bin/python');
  if (existsSync(python) || condaInstall(prefix, PACKAGES)) return python;
  throw new Error(`Could not install ${PACKAGES.join(', ')}. Install micromamba, and try again.`);
}
