import { type Command, Option } from 'commander';
import { UserError } from '../../../shared/errors';
import { HOLD_OUTS, notesOnMoved } from '../../../shared/hold-out';
import { describeChoice } from '../../../shared/learner-description';
import type { StepMetrics } from '../../../shared/metrics';
import { unknownAncestors } from '../../../shared/model-card';
import { costOf, DEFAULT_PROBLEM, OWN_LEARNER } from '../../../shared/problems/registry';
import { type ProblemName, PROBLEMS, type RunConfig, SAMPLERS } from '../../../shared/run-config';
import { type RunResult, type RunStatus, SPLITS } from '../../../shared/run-records';
import { shellQuote } from '../../../shared/shell-quote';
import { notesOn } from '../../../shared/test-projects';
import { bestPlanOf } from '../../export/export-plan';
import { registerRun } from '../../library/registry';
import { methods, searcherOf } from '../../problems/learner-registry';
import { LEARNERS } from '../../training/folder/config-schema';
import { RunFolder, type RunRequest } from '../../training/folder/run-folder';
import { type RunOverrides, trainRun } from '../../training/train-run';
import {
  choice,
  collect,
  modeOption,
  once,
  positiveNumber,
  vocabularyOption,
  wholeNumber,
  withCompilerOptions,
} from '../options';
import { ProgressBar } from '../progress';
import {
  amount,
  describeChange,
  describeChosen,
  describeFailure,
  describePrograms,
  describeProjects,
  describeTotals,
  LINKED_NOTE,
  saving,
} from './reports';
import { newRunConfig, resumeOverrides, SETTING_FLAGS, type TrainOptions } from './train-config';

export function addTrainCommand(program: Command): void {
  const fixedAtStart = [
    ...SETTING_FLAGS,
    'corpus',
    'testCorpus',
    'trainOn',
    'out',
    'rewardCommand',
    'subset',
    'program',
    'config',
    'initialPolicy',
    'vocabulary',
  ];
  const learnerHelp = `${describeChoice(methods)} (default: ${OWN_LEARNER}, which picks the problem's own)`;
  const resume = new Option('--resume <run>', 'go on with a run; a larger --steps or --minutes extends it');
  const command = program
    .command('train')
    .description('train a policy; Ctrl-C pauses')
    .option('--out <run>', 'a new folder for the run')
    .addOption(choice('--learner <name>', learnerHelp, LEARNERS));
  withRunOptions(command).addOption(resume.conflicts(fixedAtStart)).action(train);
}

/** Adds the options that `train` and `sweep` share. */
export function withRunOptions(command: Command): Command {
  return withCompilerOptions(command)
    .option('--corpus <dir>', 'a corpus; repeat it to train on several', collect)
    .option('--test-corpus <dir>', 'a project to hold out whole, and measure once at the end; may be repeated', collect)
    .addOption(choice('--problem <name>', `the decision to learn (default: ${DEFAULT_PROBLEM})`, PROBLEMS))
    .addOption(choice('--sampler <name>', 'how to draw the modules of a step (default: bucketed)', SAMPLERS))
    .addOption(choice('--objective <name>', 'the size to minimize (default: linked)', ['linked', 'object']))
    .option(
      '--reward-command <line>',
      'a program and its arguments that print the cost of a {folder} of objects; no shell runs it',
    )
    .addOption(modeOption())
    .option('--subset <file>', 'a list of the module names to use; repeat it to join lists', collect)
    .option('--train-on <module>', 'put this module in training, whatever its split; may be repeated', collect)
    .option('--program <name>', 'for a search: tune only this recorded program; repeat it for several', collect)
    .option('--steps <n>', 'stop after this many steps', wholeNumber(1))
    .option('--minutes <n>', 'stop after this long (default: 5, unless --steps is given)', positiveNumber)
    .option(
      '--sample-megabytes <n>',
      'measure a split with more bitcode than this on a sample (default: by the minutes)',
      positiveNumber,
    )
    .option('--seed <n>', 'fixes every random draw (default: 0)', wholeNumber(0))
    .option('--features <names>', 'what the network reads: names, with * for any text and ! to leave out', once)
    .addOption(vocabularyOption())
    .option('--config <file>', "settings as JSON, like a run's config.json; flags override it", once)
    .option(
      '--initial-policy <dir>',
      'go on from this policy, checkpoint or plan; "none" keeps a recorded build from starting at the built-in one',
    )
    .option('--redis <url>', 'compile on the workers of this Redis or Valkey server (see "whittle worker")')
    .option('--no-redis', 'compile on this machine, whatever the config says')
    .option('--no-cache', 'compile even what has been compiled before');
}

async function train(options: TrainOptions): Promise<void> {
  const folder = options.resume ?? options.out;
  if (folder === undefined)
    throw new UserError('Name a folder for the run with --out, or a run to go on with --resume.');
  const isNew = options.resume === undefined;
  const run = isNew ? await RunFolder.create(folder, await newRunConfig(options)) : new RunFolder(folder);
  await run.config();
  await registerRun(run.root);
  await reportEnd(run, await trainWithProgress(run, isNew ? {} : await resumeOverrides(options)));
}

export async function reportEnd(run: RunFolder, status: RunStatus): Promise<void> {
  if (status.error) throw new UserError(status.error);
  const [config, folder] = [await run.config(), run.root];
  if (status.state !== 'finished')
    return console.error(`Paused. Go on with: ${shellQuote(['whittle', 'train', '--resume', folder])}`);
  if (searcherOf(config)) console.log(describePrograms((await bestPlanOf(run)).report, true).join('\n'));
  else await reportTraining(run, config, status);
  console.error(`Export it with: ${shellQuote(['whittle', 'export', folder, '--out', 'POLICY'])}`);
}

async function reportTraining(run: RunFolder, config: RunConfig, status: RunStatus): Promise<void> {
  const result = (await run.result())!;
  const setup = await run.setup();
  for (const { name, reason } of setup?.skipped ?? []) console.error(`Skipped ${name}: ${reason}`);
  if (status.step === 0)
    console.error('The run ended before its first training step. Give it more minutes, or fewer modules a step.');
  console.log(describeResult(result, config));
  if (config.profiled && !result.executed)
    throw new UserError(
      'The workload went wrong in its last run under this policy, so the policy has no score. Do not ship it.',
    );
  if (config.initialPolicy !== undefined && !setup?.knowsAncestors) console.log(unknownAncestors(config.initialPolicy));
}

export async function trainWithProgress(
  run: RunFolder,
  overrides: RunOverrides,
  request?: RunRequest,
): Promise<RunStatus> {
  const { problem } = await run.config();
  const bar = new ProgressBar();
  const pause = (): void => {
    // A second Ctrl-C does not wait. Like any kill, it costs the unfinished step only.
    if (request === 'pause') process.exit(130);
    request = 'pause';
  };
  // With `once`, execa's own listener would find itself the last one and end the process.
  process.on('SIGINT', pause).on('SIGTERM', pause);
  try {
    return await trainRun(run, overrides, {
      request: () => request,
      onNotice: (message) => bar.log(message),
      onStatus: ({ activity, progress }) => bar.report({ activity, done: Math.round(progress * 1000), total: 1000 }),
      onStep: (metrics) => bar.log(describeStep(metrics, problem)),
      onFailure: (failure) => bar.log(describeFailure(failure)),
    });
  } finally {
    process.off('SIGINT', pause).off('SIGTERM', pause);
    bar.stop();
  }
}

function describeStep(metrics: StepMetrics, problem: ProblemName): string {
  const saved = (label: string, total?: number, linked?: number, failed = 0, leftOut = 0): string[] => {
    const afterLinking = linked !== undefined && !costOf({ problem }).byFunction ? ` (linked ${saving(linked)})` : '';
    const gaps = (failed > 0 ? `, ${failed} failed` : '') + (leftOut > 0 ? `, ${leftOut} left out` : '');
    return total === undefined ? [] : [`${label} ${saving(total)}${afterLinking}${gaps}`];
  };
  return [
    `step ${metrics.step}`,
    `${metrics.seconds.toFixed(0)} s`,
    `${metrics.compiles} compiles`,
    ...saved('training', metrics.train_total, metrics.train_linked, metrics.train_failed),
    ...saved(
      'validation',
      metrics.validation_total,
      metrics.validation_linked,
      metrics.validation_failed,
      metrics.validation_left_out,
    ),
    ...saved('command', metrics.command_reward),
    ...saved('programs', metrics.programs_reward),
    ...saved('executed', metrics.executed_reward),
    ...(metrics.entropy === undefined
      ? [`${amount(metrics.programs_text ?? 0)} bytes`]
      : [`entropy ${metrics.entropy.toFixed(3)}`]),
  ].join('  ');
}

function describeResult(result: RunResult, config: RunConfig): string {
  const { step, splits, corpora, failures, testProjects, command = [] } = result;
  const { problem, rewardCommand } = config;
  const traceOf = (index: number): string =>
    rewardCommand?.traces ? ` with ${rewardCommand.traces[index].trace}` : '';
  const caveat = splits.validation
    ? ' There are no test modules, so no figure is held out.'
    : ' It is measured on training data only.';
  return [
    `The best checkpoint is step ${step}.${splits.test || testProjects ? '' : caveat}`,
    ...command.map(
      (costs, index) => `reward command${traceOf(index)}, on the training modules\n  ${describeChange(costs)}`,
    ),
    ...SPLITS.flatMap((split) =>
      splits[split] ? [describeTotals(split, splits[split], config, HOLD_OUTS[split])] : [],
    ),
    ...corpora.map((totals, corpus) =>
      describeTotals(`all splits, from ${config.corpora[corpus].path}`, totals, config, HOLD_OUTS.train),
    ),
    ...failures.map(({ name, split, reason }) => `Failed: ${name} (${split}): ${reason}`),
    LINKED_NOTE,
    ...describeChosen(result.chosen),
    ...describePrograms(result, true),
    ...describeProjects(testProjects, problem),
    ...notesOn(testProjects),
    ...notesOnMoved(config.trainOn),
  ].join('\n');
}
