import { existsSync } from 'node:fs';
import { shellQuote } from '../../shared/shell-quote';
import { condaPrefix } from './toolchain-search';

export const LLVM_MAJOR = 22;
export const CONDA_PACKAGES = ['clangxx', 'lld', 'llvm-tools'].map((name) => `${name}=${LLVM_MAJOR}`);

export function debianPackages(major: number): string[] {
  return ['clang', 'lld', 'llvm'].map((name) => `${name}-${major}`);
}

/** The one command that gives this machine a usable clang with lld and LLVM's tools. */
export function installCommand(major = LLVM_MAJOR): string {
  if (process.platform === 'darwin') return 'brew install llvm lld';
  if (process.platform === 'win32') return 'wsl --install';
  if (existsSync('/etc/debian_version')) return `sudo apt-get install ${debianPackages(major).join(' ')}`;
  if (existsSync('/etc/redhat-release')) return 'sudo dnf install clang lld llvm';
  if (existsSync('/etc/arch-release')) return 'sudo pacman -S clang lld llvm';
  return shellQuote(['conda', 'create', '-p', condaPrefix(), '-c', 'conda-forge', ...CONDA_PACKAGES]);
}
