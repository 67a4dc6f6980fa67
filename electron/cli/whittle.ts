#!/usr/bin/env node
import { reportFailure } from './failure';

const argv = process.argv.slice(2);
try {
  // The launcher runs once for every file of a build, so it loads none of the other commands.
  if (argv[0] === 'cc') await (await import('./commands/cc')).runCc(argv.slice(1));
  else await (await import('./program')).runProgram(argv);
} catch (error) {
  reportFailure(error);
}
