// A process of its own that cleans up after a host that was killed: its stdin closes when the host ends, however it ends.
import { reap } from './reaper';

// Under the launcher its stdin is /dev/null, which ends but is never closed.
process.stdin.on('end', () => reap(process.argv[2])).resume();
