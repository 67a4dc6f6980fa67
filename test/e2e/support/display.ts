import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { hasDisplay } from '../../../build/setup/system.js';

/** Starts a virtual X server for this process where there is no display. */
export async function ensureDisplay(): Promise<void> {
  if (hasDisplay()) return;
  const args = ['-displayfd', '3', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'];
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  process.on('exit', () => server.kill());
  await once(server, 'spawn');
  // Xvfb writes its display number and closes the pipe once it is ready.
  process.env.DISPLAY = `:${(await text(server.stdio[3] as Readable)).trim()}`;
  server.unref();
}
