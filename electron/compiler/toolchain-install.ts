import { existsSync } from 'node:fs';
import { shellQuote } from '../../shared/shell-quote';
import { attempt } from './subprocess';
import packages from './toolchain-packages.json' with { type: 'json' };
import { condaPrefix } from './toolchain-search';

/** The one command that gives this machine a usable clang with lld and LLVM's tools, of the `wanted` release if possible. */
export async function installCommand(wanted?: number): Promise<string> {
  if (process.platform === 'darwin') return 'brew install llvm lld';
  if (process.platform === 'win32') return 'wsl --install';
  if (existsSync('/etc/redhat-release')) return 'sudo dnf install clang lld llvm';
  if (existsSync('/etc/arch-release')) return 'sudo pacman -S clang lld llvm';

  // Each release of Debian and Ubuntu offers its own few versions.
  const offered = (await attempt('/usr/bin/apt-cache', ['pkgnames', 'clang-'], { timeoutSeconds: 10 })).stdout.split(
    '\n',
  );
  const major = [wanted, ...packages.majors].find((candidate) => offered.includes(`clang-${candidate}`));
  if (major) return `sudo apt-get install ${packages.debian.map((name) => `${name}-${major}`).join(' ')}`;
  const specs = packages.conda.map((name) => `${name}=${packages.majors[0]}`);
  return shellQuote(['conda', 'create', '-p', condaPrefix(), '-c', 'conda-forge', ...specs]);
}
