import { readFileSync } from 'node:fs';
import { aptInstall, condaInstall } from './installers.js';
import { cachePath, outputOf } from './system.js';

const llvm = JSON.parse(readFileSync('electron/compiler/toolchain-packages.json', 'utf8'));
export const [NEWEST] = llvm.majors;

function doctor() {
  return JSON.parse(outputOf(process.execPath, ['dist/whittle.js', 'doctor', '--json']));
}

export function debianToolchain(major) {
  return llvm.debian.map((name) => `${name}-${major}`);
}

/** Installs a clang and its tools unless `whittle doctor` is content. Gives what is left for the user to do, if anything. */
export function ensureClang() {
  let report = doctor();
  if (report.install) {
    const majors = report.clang ? [parseInt(report.clang.version)] : llvm.majors;
    if (!majors.some((major) => aptInstall(debianToolchain(major)))) {
      condaInstall(
        cachePath('llvm'),
        llvm.conda.map((name) => `${name}=${NEWEST}`),
      );
    }
    report = doctor();
  }
  return report.install ? `${report.problem} Run:\n  ${report.install}` : report.problem;
}
