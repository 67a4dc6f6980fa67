// `npm start`: sets up what is missing, then opens the window, or serves where no window can open.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ensureClang } from './setup/clang.js';
import { electronPath } from './setup/electron.js';
import { installAndBuild } from './setup/project.js';
import { hasDisplay, isRoot, main, say } from './setup/system.js';

/** An Electron that fails sooner than this never showed its window. */
const STARTUP_MS = 10_000;

async function runToEnd(program, args, env) {
  const child = spawn(program, args, { stdio: 'inherit', env });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.killed || child.kill(signal));
  const [code] = await once(child, 'exit');
  return code ?? (child.killed ? 0 : 1);
}

async function openWindow() {
  if (!hasDisplay()) throw new Error('There is no display.');
  // Chromium's sandbox refuses to run as root. An editor's terminal may have set Electron to run as Node.
  const args = ['.', ...(isRoot ? ['--no-sandbox'] : [])];
  const electron = electronPath();
  const startedAt = Date.now();
  const code = await runToEnd(electron, args, { ...process.env, ELECTRON_RUN_AS_NODE: undefined });
  if (code !== 0 && Date.now() - startedAt < STARTUP_MS) throw new Error('The window could not open.');
  return code;
}

await main(async () => {
  installAndBuild();
  const problem = ensureClang();
  if (problem) say(problem);
  process.exitCode = await openWindow().catch((error) => {
    say(`${error.message}\nServing the workbench to a browser instead.`);
    return runToEnd(process.execPath, ['dist/whittle.js', 'serve', ...process.argv.slice(2)]);
  });
});
