import type { Command } from 'commander';
import type { BundleOutcome } from '../../../shared/bundle';
import { visible } from '../../../shared/consent';
import { shellQuote } from '../../../shared/shell-quote';
import { packRun } from '../../library/bundle/pack';
import { unpackRun } from '../../library/bundle/unpack';
import { reproducingCommand } from '../../library/detail';
import { registerRun } from '../../library/registry';
import { relocateCorpus } from '../../library/relocate';
import { runsAt } from '../../library/run-folders';
import { RunFolder } from '../../training/folder/run-folder';
import { once } from '../options';
import { withProgress } from '../progress';

export function addShareCommands(program: Command): void {
  program
    .command('bundle <run>')
    .description('pack a run with its corpora, for another machine')
    .requiredOption('--out <file>', 'a new file, such as run.tgz')
    .action(bundle);
  program
    .command('unbundle <file>')
    .description('unpack a bundle as a run; nothing in it is run')
    .requiredOption('--out <run>', 'a new folder for the run')
    .action(unbundle);
  program
    .command('relocate <run...>')
    .description("point runs, or a sweep's, at a corpus that has moved")
    .requiredOption('--corpus <dir>', 'where the corpus or the test project lies now', once)
    .option('--from <dir>', 'where it lay, if that is unclear')
    .action(relocate);
}

function print({ path, notes }: BundleOutcome): void {
  for (const note of notes) console.error(visible(note));
  console.log(path);
}

async function bundle(folder: string, { out }: { out: string }): Promise<void> {
  print(await withProgress((context) => packRun(new RunFolder(folder), out, context)));
  console.error(`Open it with: ${shellQuote(['whittle', 'unbundle', out, '--out', 'RUN'])}`);
}

async function unbundle(file: string, { out }: { out: string }): Promise<void> {
  print(await withProgress((context) => unpackRun(file, out, context)));
  const run = new RunFolder(out);
  await registerRun(run.root);
  const [config, status, setup] = [await run.config(), await run.status(), await run.setup()];
  if (status.state !== 'finished') console.error(`Go on with: ${shellQuote(['whittle', 'train', '--resume', out])}`);
  console.error(`Reproduce it with: ${shellQuote(reproducingCommand(run, config, status, setup))}`);
}

async function relocate(folders: string[], { corpus, from }: { corpus: string; from?: string }): Promise<void> {
  for (const run of await runsAt(folders))
    console.log(`${run.root} now finds ${visible(await relocateCorpus(run, corpus, from))} at ${corpus}.`);
}
