import type { Command } from 'commander';
import { DEFAULT_PROBLEM, type ProblemName } from '../../../shared/problems/registry';
import { serveEnvironment } from '../../evaluation/environment';
import { pythonFolder } from '../../policy/agent/agent-process';
import { readVocabulary } from '../../policy/vocabulary-file';
import { positiveNumber, problemOption, vocabularyOption, withClangOption } from '../options';
import { chooseModules, type ModuleFlags, withModuleOptions } from './corpus-choices';

interface EnvFlags extends ModuleFlags {
  problem: ProblemName;
  vocabulary?: string;
  clang?: string;
  timeout?: number;
}

export function addEnvCommands(program: Command): void {
  withModuleOptions(withClangOption(program.command('env')))
    .description('let a program play episodes over stdin and stdout, as the Gymnasium environment does')
    .addOption(problemOption('the decision to answer').default(DEFAULT_PROBLEM))
    .addOption(vocabularyOption())
    .option('--timeout <seconds>', "the longest that one compile may take, less the program's time", positiveNumber)
    .action(async ({ problem, clang, timeout, ...flags }: EnvFlags) => {
      const vocabulary = await readVocabulary(flags.vocabulary, problem);
      const options = { problem, clang, vocabulary, timeoutSeconds: timeout, corpora: await chooseModules(flags) };
      await serveEnvironment(options, process.stdin, process.stdout).finally(() => process.stdin.destroy());
    });
  program
    .command('python-path')
    .description('print the folder of the Python module, for PYTHONPATH or pip')
    .action(() => console.log(pythonFolder()));
}
