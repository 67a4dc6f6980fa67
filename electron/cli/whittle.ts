#!/usr/bin/env node
// This is built as CommonJS, since Node's loader of modules would add a tenth to the time of `whittle cc`.
import path from 'node:path';
import { scriptOf } from '../launcher/bytecode';
import type * as Launcher from './commands/cc';
import { reportFailure } from './failure';

/** The launcher runs once for every file of a build, so it is a bundle of its own. */
function loadLauncher(): typeof Launcher {
  const loaded = { exports: {} as typeof Launcher };
  const define = scriptOf(path.join(import.meta.dirname, 'cc.cjs')).runInThisContext() as (...scope: unknown[]) => void;
  define(loaded, require, import.meta.dirname);
  return loaded.exports;
}

async function main(argv: string[]): Promise<void> {
  if (argv[0] === 'cc') await loadLauncher().runCc(argv.slice(1));
  else await (await import('./program')).runProgram(argv);
}

main(process.argv.slice(2)).catch(reportFailure);
