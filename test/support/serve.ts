import { once } from 'node:events';
import { whittle } from './cli';

/** Starts the real `whittle serve`. `stop` is Ctrl-C, and gives the exit code. */
export async function startServing(env: Record<string, string> = {}) {
  const server = whittle(['serve'], { env });
  const ended = server.then(({ stderr }) => Promise.reject(new Error(`whittle serve ended:\n${stderr}`)));
  const [line] = await Promise.race([once(server.stdout, 'data'), ended]);
  const stop = async () => {
    server.kill('SIGINT');
    return (await server).exitCode;
  };
  return { url: new URL(String(line).trim()), stop };
}
