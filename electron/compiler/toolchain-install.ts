import { existsSync } from 'node:fs';
import { shellQuote } from '../../shared/shell-quote';
import packages from './toolchain-packages.json';
import { condaPrefix } from './toolchain-search';

/** The one command that gives this machine a usable clang with lld and LLVM's tools. */
export function installCommand(major = packages.major): string {
  if (process.platform === 'darwin') return 'brew install llvm lld';
  if (process.platform === 'win32') return 'wsl --install';
  if (existsSync('/etc/debian_version')) return `sudo apt-get install ${packages.debian.map((name) => `${name}-${major}`).join(' ')}`;
  if (existsSync('/etc/redhat-release')) return 'sudo dnf install clang lld llvm';
  if (existsSync('/etc/arch-release')) return 'sudo pacman -S clang lld llvm';
  return shellQuote(['conda', 'create', '-p', condaPrefix(), '-c', 'conda-forge', ...packages.conda.map((name) => `${name}=${major}`)]);
}
