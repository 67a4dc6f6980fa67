import { type RunResult, type Split, SPLITS } from '../../../shared/run-records';
import { writeJson } from '../../files';
import type { TrainingModule } from '../../learners/learner';
import { totalsOf } from '../../learners/objective';
import { loadPolicy } from '../../policy/policy-file';
import type { Training } from './trainer';

/** Measures the chosen checkpoint on every module. Only now is a test module compiled with a policy. */
export async function writeResult(training: Training, test: TrainingModule[], step: number): Promise<void> {
  const { run, config, compiles, referee, train, validation } = training;
  const policy = await loadPolicy(run.checkpoint(step));
  const modules: Record<Split, TrainingModule[]> = { train, validation, test };
  const splits = await Promise.all(SPLITS.map(async (split) => ({ split, outcomes: await compiles.measure(policy, modules[split]) })));
  const all = splits.flatMap(({ outcomes }) => outcomes);
  const result: RunResult = {
    version: 1,
    step,
    splits: Object.fromEntries(splits.filter(({ outcomes }) => outcomes.length > 0).map(({ split, outcomes }) => [split, totalsOf(outcomes)])),
    corpora: config.corpora.map((_, corpus) => totalsOf(all.filter(({ module }) => module.corpus === corpus))),
    command: await referee.commandCosts(policy),
    rows: splits.flatMap(({ split, outcomes }) => compiles.rows(outcomes, split)),
  };
  await writeJson(run.file('result.json'), result);
}
