// A process of its own that cleans up after a host that was killed: its stdin closes when the host ends, however it ends.
import { reap } from './reaper';

process.stdin.on('close', () => reap(process.argv[2])).resume();
