import { holdOutsOf } from '../../shared/hold-out';
import { measureOfCheckpoint } from '../../shared/measure';
import { type RunResult, SPLITS } from '../../shared/run-records';
import type { TestProject } from '../../shared/test-projects';
import { costWithChoice } from '../evaluation/choice';
import { totalsOf } from '../evaluation/totals';
import { writeJson } from '../files';
import type { Outcome } from '../learners/learner';
import type { Policy } from '../policy/policy';
import { loadPolicy } from '../policy/policy-file';
import { type RunModule, sampleOf } from './run-modules';
import { measureProject } from './test-projects';
import type { Training } from './trainer';

/** Measures the chosen checkpoint on each split, with any module that was set aside. Only now is a test module compiled. */
export async function writeResult(training: Training, step: number): Promise<void> {
  const { run, config, compiles, rewards, modules, setup, programs, profile, projects } = training;
  const policy = await loadPolicy(run.checkpoint(step));
  // First, since the cache then has the modules' own sizes too.
  const linked = await programs?.measure(policy);
  const measured = await Promise.all(SPLITS.map((split) => compiles.measure(policy, sampleOf(modules, split))));
  const [outcomes, failed] = [measured.flatMap((split) => split.outcomes), measured.flatMap((split) => split.failed)];
  const totalsAmong = (members: RunModule[], skipped = 0): RunResult['corpora'][number] => {
    const ids = new Set(members.map(({ id }) => id));
    const part = {
      outcomes: outcomes.filter(({ module }) => ids.has(module.id)),
      failed: failed.filter(({ id }) => ids.has(id)),
    };
    const unsampled = members.filter((module) => module.unsampled).length;
    return totalsOf({
      ...part,
      unsampled,
      leftOut: skipped + members.length - unsampled - part.outcomes.length - part.failed.length,
    });
  };
  const gauge = {
    workers: training.workers,
    measure: measureOfCheckpoint(config, setup),
    compile: compiles.compileForLink,
  };
  const testProjects: TestProject[] = [];
  // In turn, since each holds its objects on disk.
  for (const project of projects) testProjects.push(await measureProject(gauge, project, policy));
  const done = new Set(outcomes.map(({ module }) => module.id));
  const result: RunResult = {
    version: 1,
    step,
    splits: Object.fromEntries(
      SPLITS.flatMap((split) => {
        const members = modules.filter((module) => module.split === split);
        return members.length > 0 ? [[split, totalsAmong(members)]] : [];
      }),
    ),
    corpora: config.corpora.map((_, index) => {
      const isInCorpus = ({ corpus }: { corpus: number }): boolean => corpus === index;
      return totalsAmong(modules.filter(isInCorpus), setup.skipped.filter(isInCorpus).length);
    }),
    all: totalsAmong(modules, setup.skipped.length),
    command: await rewards.commandCosts(policy),
    programs: linked?.programs,
    programNotes: linked?.programNotes,
    executed: await profile?.confirm(policy),
    chosen: await measureChoice(training, policy, outcomes),
    testProjects: projects.length > 0 ? testProjects : undefined,
    rows: SPLITS.flatMap((split, index) => compiles.rows(measured[index].outcomes, split)),
    failures: modules
      .filter(({ id, unsampled }) => !unsampled && !done.has(id))
      .map(({ corpus, name, split, id }) => ({ corpus, name, split, reason: compiles.lastReason(id) })),
  };
  await writeJson(run.file('result.json'), { ...result, holdOut: holdOutsOf(result) });
}

/** The choice takes several compiles of each module, so it is measured only on the split that says most of new code. */
export function modulesToChooseIn(modules: readonly RunModule[]): RunModule[] {
  return SPLITS.map((split) => sampleOf(modules, split)).findLast(({ length }) => length > 0) ?? [];
}

async function measureChoice(
  { modules, compiles }: Training,
  policy: Policy,
  outcomes: Outcome[],
): Promise<RunResult['chosen']> {
  const members = modulesToChooseIn(modules);
  const own = outcomes.filter(({ module }) => members.some(({ id }) => id === module.id));
  const chosen = await costWithChoice(policy, own, compiles.compileForLink);
  return chosen && { ...chosen, split: members[0].split };
}
