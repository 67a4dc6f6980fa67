import { Command } from 'commander';
import { description, version } from '../../package.json';
import { explainFailure } from '../files';
import { addControlCommands } from './commands/control';
import { addCorpusCommand } from './commands/corpus';
import { addDoctorCommand } from './commands/doctor';
import { addEnvCommands } from './commands/env';
import { addEvaluateCommand } from './commands/evaluate';
import { addExportCommand } from './commands/export';
import { addReportCommand } from './commands/report';
import { addScoreCommand } from './commands/score';
import { addServeCommand } from './commands/serve';
import { addShareCommands } from './commands/share';
import { addSweepCommand } from './commands/sweep';
import { addTraceCommand } from './commands/trace';
import { addTrainCommand } from './commands/train';
import { addWorkerCommand } from './commands/worker';
import { askingConsent } from './consent';

export async function runProgram(argv: string[]): Promise<void> {
  const program = new Command('whittle')
    .description(description)
    .version(version)
    .showHelpAfterError('Add --help for usage.');
  program.option('--trust', 'allow what a corpus or a config would run, without asking');
  program.configureHelp({ showGlobalOptions: true });
  // A mistyped option is quoted with its value, which may be a URL with a password.
  program.configureOutput({ outputError: (text, write) => write(text.replace(/(?<=:\/\/).*@/, '***@')) });
  addDoctorCommand(program);
  addCorpusCommand(program);
  addTrainCommand(program);
  addControlCommands(program);
  addSweepCommand(program);
  addScoreCommand(program);
  addReportCommand(program);
  addShareCommands(program);
  addExportCommand(program);
  addEvaluateCommand(program);
  addTraceCommand(program);
  addEnvCommands(program);
  addServeCommand(program);
  addWorkerCommand(program);
  // Listed for the help alone: whittle.ts runs it.
  program.command('cc').description('record a build or compile with a policy, as a compiler launcher');

  // `whittle ... | head` closes the pipe early, which is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  // Left to itself, commander would read the arguments differently under Electron.
  await askingConsent(
    () => program.parseAsync(argv, { from: 'user' }),
    () => program.opts<{ trust?: boolean }>().trust === true,
  ).catch((error: unknown) => {
    throw explainFailure(error);
  });
}
