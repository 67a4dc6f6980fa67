#!/usr/bin/env node
import { createRequire } from 'node:module';
import type * as Launcher from './commands/cc';
import { reportFailure } from './failure';

const argv = process.argv.slice(2);
try {
  // The launcher runs once for every file of a build, so it is a bundle of its own.
  if (argv[0] === 'cc') await (createRequire(import.meta.url)('./cc.cjs') as typeof Launcher).runCc(argv.slice(1));
  else await (await import('./program')).runProgram(argv);
} catch (error) {
  reportFailure(error);
}
