import { once } from 'node:events';
import os from 'node:os';
import type { Command } from 'commander';
import { wholeNumber } from '../options';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the workbench to a browser, on this machine or through an SSH tunnel')
    .option('--port <n>', 'the loopback port (default: any free one)', wholeNumber(0, 65_535))
    .action(async ({ port = 0 }: { port?: number }) => {
      const [{ Workbench }, { serve }] = await Promise.all([
        import('../../workbench/workbench'),
        import('../../server/server'),
      ]);
      const workbench = new Workbench();
      try {
        const server = await serve(workbench, port);
        const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
        console.error('Whittle is at the address below. Keep it private: it holds the token. Ctrl-C stops serving.');
        console.error(
          `From another machine, first run: ssh -N -L ${server.port}:127.0.0.1:${server.port} ${os.hostname()}`,
        );
        console.log(server.url);
        await stopped;
        await server.close();
      } finally {
        await workbench.dispose();
      }
    });
}
