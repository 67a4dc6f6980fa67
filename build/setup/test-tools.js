import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { debianToolchain, ensureClang, NEWEST } from './clang.js';
import { aptInstall, condaInstall } from './installers.js';
import { cachePath, hasDisplay, onPath, say } from './system.js';

/** Each program's package, which Debian and conda-forge name alike but for one. */
const BUILD_TOOLS = { cmake: 'cmake', make: 'make', ninja: 'ninja-build', openssl: 'openssl' };

const OPTIONAL_PROGRAMS = ['clang-19', 'g++', 'meson', 'bear', 'ccache', 'avr-gcc', 'valgrind'];
/** Where a program's package has another name. A cross compiler comes with its C library. */
const PACKAGE_OF = { 'avr-gcc': 'avr-libc' };

/** TensorBoard imports pkg_resources, which later releases of setuptools lack. */
const TENSORBOARD = ['tensorboard=2.20', 'setuptools<81', 'python=3.12'];

function ensureBuildTools() {
  const prefix = cachePath('build-tools');
  process.env.PATH += path.delimiter + path.join(prefix, 'bin');
  const missing = Object.keys(BUILD_TOOLS).filter((program) => !onPath(program));
  if (missing.length === 0 || aptInstall(missing.map((program) => BUILD_TOOLS[program]))) return;
  if (!condaInstall(prefix, Object.keys(BUILD_TOOLS)))
    throw new Error(`The tests need ${missing.join(', ')}. Install and try again.`);
}

/** Debian's redis-server package adds only a service and a link to a program of redis-tools, so the link is made here. */
function ensureRedis() {
  const prefix = cachePath('redis');
  const server = path.join(prefix, 'bin/redis-server');
  if (onPath('redis-server') || existsSync(server)) return;
  const debianServer = '/usr/bin/redis-check-rdb';
  if (existsSync(debianServer) || aptInstall(['redis-tools'])) {
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(path.dirname(server), { recursive: true });
    symlinkSync(debianServer, server);
  } else if (!condaInstall(prefix, ['redis-server'])) {
    throw new Error('The tests need redis-server. Install it and try again.');
  }
}

export function ensureVirtualDisplay() {
  if (hasDisplay() || onPath('Xvfb') || aptInstall(['xvfb'])) return;
  throw new Error('The window tests need a display. On Debian, run:\n  sudo apt-get install xvfb');
}

/** Installs what the tests run beside Whittle. A test whose optional tool cannot be had skips itself, and says so. */
export function ensureTestTools() {
  const optional = (what, isThere) =>
    isThere || say(`WARNING: ${what} could not be installed, so its tests will be SKIPPED.`);

  // First, so that an older clang does not stand in for the one whose headers the tests use.
  if (!onPath(`clang-${NEWEST}`)) aptInstall(debianToolchain(NEWEST));
  const problem = ensureClang();
  if (problem) throw new Error(problem);
  ensureBuildTools();
  ensureRedis();
  ensureVirtualDisplay();

  const headers = `llvm-${NEWEST}-dev`;
  optional(headers, existsSync(`/usr/include/llvm-${NEWEST}/llvm/Analysis`) || aptInstall([headers]));
  const runtime = `libclang-rt-${NEWEST}-dev`;
  // Without it, the tests of profiling fail and say how to get it.
  if (!existsSync(`/usr/share/doc/${runtime}`)) aptInstall([runtime]);
  // One install is much quicker than several, but fails if any package is not on offer.
  const wanted = OPTIONAL_PROGRAMS.filter((program) => !onPath(program)).map((name) => PACKAGE_OF[name] ?? name);
  if (wanted.length > 0 && !aptInstall(wanted)) for (const program of wanted) optional(program, aptInstall([program]));
  const tensorBoard = cachePath('tensorboard');
  optional(
    'TensorBoard',
    existsSync(path.join(tensorBoard, 'bin/tensorboard')) || condaInstall(tensorBoard, TENSORBOARD),
  );
}
