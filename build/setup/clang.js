import { readFileSync } from 'node:fs';
import { aptInstall, condaInstall } from './installers.js';
import { cachePath, outputOf } from './system.js';

export const llvm = JSON.parse(readFileSync('electron/compiler/toolchain-packages.json', 'utf8'));

/** The oldest clang that Whittle is tested with. */
const OLDEST_MAJOR = 19;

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
    const newestFirst = Array.from({ length: llvm.major - OLDEST_MAJOR + 1 }, (_, age) => llvm.major - age);
    const majors = report.clang ? [parseInt(report.clang.version)] : newestFirst;
    if (!majors.some((major) => aptInstall(debianToolchain(major)))) {
      condaInstall(cachePath('llvm'), llvm.conda.map((name) => `${name}=${llvm.major}`));
    }
    report = doctor();
  }
  return report.install ? `${report.problem} Run:\n  ${report.install}` : report.problem;
}
