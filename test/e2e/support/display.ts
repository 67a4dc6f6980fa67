import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { hasDisplay } from '../../../build/setup/system.js';

/** Starts a virtual X server for this process where there is no display. */
export async function ensureDisplay(): Promise<void> {
  if (hasDisplay()) return;
  const args = ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'];
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => server.kill());
  await once(server, 'spawn');
  const [number] = await once(server.stdout, 'data');
  process.env.DISPLAY = `:${String(number).trim()}`;
  server.stdout.destroy();
  server.unref();
}
