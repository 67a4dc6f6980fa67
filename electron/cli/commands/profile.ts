import type { Command } from 'commander';
import { describeProfile, type ProfileRequest } from '../../../shared/profile';
import { shellQuote } from '../../../shared/shell-quote';
import { grantConsent } from '../../consent';
import { profileCorpus, workloadOf } from '../../evaluation/profile/profile-corpus';
import { risksOfWorkload } from '../../evaluation/profile/runnable';
import { type CompilerOptions, once, percentage, positiveNumber, withCompilerOptions } from '../options';
import { withProgress } from '../progress';
import { HOTTEST_SHOWN } from './reports';

type ProfileFlags = CompilerOptions &
  Omit<ProfileRequest, 'corpus'> & { out: string; timeout?: number; json?: boolean };

export function addProfileCommand(corpus: Command): void {
  withCompilerOptions(corpus.command('profile'))
    .description("make a corpus of a program's hot functions, to train register allocation on")
    .argument('<corpus>', 'a recorded build, at -O2 and without LTO')
    .requiredOption('--out <dir>', 'a new or empty folder')
    .option(
      '--workload <line>',
      "the program's arguments, or a command that names it as {program}; no shell runs it",
      once,
    )
    .option('--program <name>', 'the executable to run, if the build has several', once)
    .option('--timeout <seconds>', 'the longest that the workload may take (default: 600)', positiveNumber)
    .option('--profdata <file>', 'use this profile, in place of collecting one', once)
    .option(
      '--coverage <percent>',
      'take the hottest functions up to this share of the instructions (default: 98)',
      percentage,
    )
    .option('--json', 'print the hot functions as JSON')
    .action(profile);
}

async function profile(corpus: string, { json, timeout, coverage, ...flags }: ProfileFlags): Promise<void> {
  const request = {
    ...flags,
    corpus,
    timeoutSeconds: timeout,
    coverage: coverage === undefined ? undefined : coverage / 100,
  };
  // Typing a command is consent to run it.
  await grantConsent(risksOfWorkload(workloadOf(request)));
  const report = await withProgress((context) => profileCorpus(request, context));
  for (const warning of report.warnings) console.error(`Warning: ${warning}`);
  if (json) return console.log(JSON.stringify(report, null, 2));
  const hottest = report.modules.flatMap(({ functions }) => functions).sort((a, b) => b.estimate - a.estimate);
  for (const { name, estimate } of hottest.slice(0, HOTTEST_SHOWN))
    console.log(`${((100 * estimate) / report.estimate).toFixed(1).padStart(6)}%  ${name}`);
  console.log(`${describeProfile(report)}, in ${report.root}`);
  console.error(`Train on them with: ${shellQuote(['whittle', 'train', '--corpus', flags.out, '--out', 'RUN'])}`);
}
