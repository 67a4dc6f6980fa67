import type { Command } from 'commander';
import { UserError } from '../../../shared/errors';
import { URL_VARIABLE } from '../../rollouts/cluster/logins';
import { type CompilerOptions, withCompilerOptions } from '../options';

interface WorkerOptions extends CompilerOptions {
  redis?: string;
  trust?: boolean;
}

export function addWorkerCommand(program: Command): void {
  withCompilerOptions(program.command('worker'))
    .description('compile for the runs on a Redis or Valkey server; Ctrl-C leaves')
    .option(
      '--redis <url>',
      `redis://[[user]:password@]host[:port][/database], or rediss:// for TLS (default: ${URL_VARIABLE})`,
    )
    .action((_options, command: Command) => work(command.optsWithGlobals<WorkerOptions>()));
}

async function work({ redis = process.env[URL_VARIABLE], ...options }: WorkerOptions): Promise<void> {
  if (!redis) throw new UserError(`Name the Redis server with --redis URL, or in ${URL_VARIABLE}.`);
  const { runRemoteWorker } = await import('../../rollouts/cluster/remote-worker');
  const leaving = new AbortController();
  const leave = (): void => leaving.abort();
  process.once('SIGINT', leave).once('SIGTERM', leave);
  await runRemoteWorker({ ...options, redis }, (line) => console.error(line), leaving.signal);
}
