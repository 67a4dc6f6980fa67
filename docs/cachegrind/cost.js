// A reward command for the zstd sample: node cost.js FOLDER
// Links the folder's objects with workload.c, runs that under cachegrind, and prints the instructions, reads and writes
// that it executed, a line each. Whittle adds them up. CC names the compiler that links.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const folder = path.resolve(process.argv[2]);
const { modules } = JSON.parse(readFileSync(path.join(folder, 'corpus_description.json'), 'utf8'));
const workload = fileURLToPath(new URL('workload.c', import.meta.url));

function run(program, args, env) {
  try {
    execFileSync(program, args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'inherit'] });
  } catch (error) {
    console.error(error.code === 'ENOENT' ? `${program} is not installed.` : `${program} failed.`);
    process.exit(1);
  }
}

run(process.env.CC ?? 'cc', [
  '-O2',
  workload,
  ...modules.map((name) => `./${name}.bc.o`),
  '-pthread',
  '-o',
  'workload',
]);
// The size of the environment moves the stack, and with it the counts.
run('valgrind', ['-q', '--tool=cachegrind', '--cache-sim=yes', '--cachegrind-out-file=counts', './workload'], {
  PATH: process.env.PATH,
});

const counts = readFileSync(path.join(folder, 'counts'), 'utf8');
const [events, totals] = ['events', 'summary'].map((label) =>
  new RegExp(`^${label}: (.*)`, 'm').exec(counts)[1].trim().split(' '),
);
for (const event of ['Ir', 'Dr', 'Dw']) console.log(totals[events.indexOf(event)]);
