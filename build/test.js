// `npm test`: sets up what is missing, then runs every check, even after one has failed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { electronPath } from './setup/electron.js';
import { installAndBuild } from './setup/project.js';
import { main, say } from './setup/system.js';
import { ensureTestTools } from './setup/test-tools.js';

const logs = mkdtempSync(path.join(os.tmpdir(), 'whittle-checks-'));
process.on('exit', () => rmSync(logs, { recursive: true, force: true }));

/** Starts a tool at once, and gives its name if it fails. Unless it is `live`, its output is held back until it ends. */
async function check([tool, ...args], { live = false } = {}) {
  const log = path.join(logs, tool);
  const output = live ? 'inherit' : openSync(log, 'w');
  // Tests download nothing, and each of their many Node processes would take 150 ms to read a proxy's certificates.
  const env = { ...process.env, WHITTLE_BUILT: '1', NODE_EXTRA_CA_CERTS: undefined };
  const [code] = await once(
    spawn(`node_modules/.bin/${tool}`, args, { env, stdio: ['ignore', output, output] }),
    'exit',
  );
  if (!live) process.stdout.write(readFileSync(log));
  say(`${tool} ${code === 0 ? 'passed' : 'FAILED'}, ${Math.round(process.uptime())} s from the start`);
  return code === 0 ? [] : [tool];
}

await main(async () => {
  installAndBuild();
  // These need none of the tools, and the installs mostly wait for the network.
  const statics = [check(['eslint', '--max-warnings=0']), check(['tsc']), check(['prettier', '--check', '.'])];
  ensureTestTools();
  electronPath();
  const tests = [check(['vitest', 'run'], { live: true }), check(['playwright', 'test'])];
  const failed = (await Promise.all([...statics, ...tests])).flat();
  if (failed.length > 0) throw new Error(`These checks failed: ${failed.join(', ')}.`);
});
