// A process of its own that cleans up after a host that was killed: its stdin closes when the host ends, however it ends.
import { finished } from 'node:stream';
import { reap } from './reaper';

/** A compiler that is just starting has no command line to be found by. */
const SECOND_LOOK_MS = 300;

finished(process.stdin.resume(), { writable: false }, () => {
  setTimeout(() => reap(process.argv[2]), SECOND_LOOK_MS);
  reap(process.argv[2]);
});
