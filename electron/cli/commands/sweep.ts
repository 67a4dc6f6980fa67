import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { countOf } from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import { MAX_SWEEP_RUNS } from '../../../shared/run-summary';
import { shellQuote } from '../../../shared/shell-quote';
import { reportOn } from '../../library/report/report';
import { openSweep } from '../../library/sweep-folder';
import { type Axis, variantsOf } from '../../library/sweep-plan';
import { LEARNERS } from '../../training/folder/config-schema';
import type { RunFolder } from '../../training/folder/run-folder';
import type { RunOverrides } from '../../training/train-run';
import { wholeNumber } from '../options';
import { reportText } from './report';
import { trainWithProgress, withRunOptions } from './train';
import { checkNewRun, resumeOverrides, settingsOf, type TrainOptions } from './train-config';

const DEFAULT_SEEDS = 3;

interface SweepOptions extends Omit<TrainOptions, 'learner'> {
  out: string;
  learner?: string[];
  seeds: number;
  vary?: Axis[];
}

export function addSweepCommand(program: Command): void {
  const command = program
    .command('sweep')
    .description('train a run for each learner, setting and seed; the same command goes on after Ctrl-C')
    .requiredOption('--out <dir>', 'the folder for the runs')
    .option('--learner <names>', `learners, with commas between: ${LEARNERS.join(', ')}`, learnerList)
    .option('--seeds <n>', 'how many seeds, counting up from --seed', wholeNumber(1, MAX_SWEEP_RUNS), DEFAULT_SEEDS)
    .option('--vary <key=values>', 'values of a config key, such as es.sigma=0.1,0.3; may be repeated', axisList);
  withRunOptions(command).action(sweep);
}

function learnerList(text: string, earlier: string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.every((name) => LEARNERS.includes(name))) return [...earlier, ...names];
  throw new InvalidArgumentError(`Choose among ${LEARNERS.join(', ')}.`);
}

function axisList(text: string, earlier: Axis[] = []): Axis[] {
  const [, key, list] = /^\s*([a-z][\w-]*(?:\.[\w-]+)*)\s*=(.*\S.*)$/is.exec(text) ?? [];
  if (!key) throw new InvalidArgumentError('Give a key and its values, such as es.sigma=0.1,0.3.');
  const asJson = jsonOf(`[${list}]`) as unknown[] | undefined;
  if (asJson) return [...earlier, { key, values: asJson }];
  const words = list.split(',').map((word) => word.trim());
  if (words.some((word) => /^$|^[[{"]/.test(word)))
    throw new InvalidArgumentError(`Give words with commas between, or JSON values such as '${key}=["a"],["a","b"]'.`);
  return [...earlier, { key, values: words.map((word) => (jsonOf(word) === undefined ? word : jsonOf(word))) }];
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function sweep({ learner, vary = [], seeds, ...options }: SweepOptions): Promise<void> {
  const axes = learner ? [{ key: 'learner', values: learner }, ...vary] : vary;
  const variants = variantsOf(await settingsOf(options), axes, seeds);
  for (const { config } of variants) await checkNewRun(config, options);
  const runs = await openSweep(options.out, variants, seeds);
  const { jobs, cache, redis } = options;
  const failed = await trainAll(runs, await resumeOverrides({ jobs, cache, redis }));
  if (failed === undefined) return console.error('Paused. Give the same command again to go on.');
  console.log(reportText(await reportOn(runs)));
  if (failed > 0)
    throw new UserError(`${countOf(failed, 'run')} failed. Mend the cause, and give the same command to try again.`);
  console.error(`For a paper: ${shellQuote(['whittle', 'report', options.out, '--latex'])}`);
}

/** One after another, so that each has the same cores. Gives how many failed, or nothing after a pause. */
async function trainAll(runs: RunFolder[], overrides: RunOverrides): Promise<number | undefined> {
  let [failed, isPaused] = [0, false];
  // A run that is all but over finishes in spite of Ctrl-C, and the next must not start then.
  const pause = (): void => void (isPaused = true);
  process.on('SIGINT', pause).on('SIGTERM', pause);
  try {
    for (const [index, run] of runs.entries()) {
      if ((await run.status()).state === 'finished') continue;
      if (isPaused) return undefined;
      console.error(`Run ${index + 1} of ${runs.length}: ${path.basename(run.root)}`);
      const { state, error } = await trainWithProgress(run, overrides);
      if (state === 'paused') return undefined;
      if (state === 'finished') continue;
      console.error(`It failed: ${error}`);
      failed++;
    }
    return failed;
  } finally {
    process.off('SIGINT', pause).off('SIGTERM', pause);
  }
}
