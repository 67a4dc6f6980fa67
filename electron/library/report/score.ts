// A score is what an agent or a policy from elsewhere saves on the test projects of some runs, measured as theirs were.
import path from 'node:path';
import * as z from 'zod';
import type { CallContext } from '../../../shared/call';
import { UserError } from '../../../shared/errors';
import { measureOfCheckpoint } from '../../../shared/measure';
import { costOf, PROBLEMS } from '../../../shared/problems/registry';
import type { ReportOptions } from '../../../shared/report/report';
import type { RunConfig } from '../../../shared/run-config';
import type { RunSetup } from '../../../shared/run-records';
import { type TestProject, testProjectSchema } from '../../../shared/test-projects';
import { namesIn, readJson } from '../../files';
import type { Decider } from '../../policy/decider';
import { withWorkers, type WorkerOptions } from '../../rollouts/workers';
import type { Ancestry } from '../../training/folder/ancestry';
import type { RunFolder } from '../../training/folder/run-folder';
import { compilesOfProjects, loadTestProjects, measureProject, type ProjectGauge } from '../../training/test-projects';
import { figuresOf } from './figures';
import type { FinishedRun } from './finished-run';
import type { Group } from './groups';

export const SCORE_SUFFIX = '.score.json';
const UNCHECKED = 'Whittle cannot check that it was held out.';

const scoreSchema = z.object({
  version: z.literal(1),
  /** Its folder or its command, as it was typed. */
  policy: z.string(),
  problem: z.enum(PROBLEMS),
  /** One for each seed of the runs, or a single one with no seed. */
  results: z.array(z.object({ seed: z.int().optional(), testProjects: z.array(testProjectSchema) })).min(1),
});
export type Score = z.infer<typeof scoreSchema>;

/** What the runs have in common, and a score must share. */
export interface Terms {
  config: RunConfig;
  setup: RunSetup;
  seeds: number[];
}

export async function termsOf(runs: readonly RunFolder[]): Promise<Terms> {
  const [configs, setup] = [await Promise.all(runs.map((run) => run.config())), await runs[0].setup()];
  const [config] = configs;
  if (!config.testCorpora?.length)
    throw new UserError(`${runs[0].root} has no test project to score on. Sweep with --test-corpus.`);
  if (new Set(configs.map(({ problem, testCorpora }) => JSON.stringify([problem, testCorpora]))).size > 1)
    throw new UserError(
      'These runs differ in their problem or their test projects. Keep each kind in a folder of its own.',
    );
  if (!setup) throw new UserError(`${runs[0].root} has not begun. Let it start first.`);
  return { config, setup, seeds: [...new Set(configs.map(({ seed }) => seed))].sort((a, b) => a - b) };
}

/** On the runs' own sample of each project, and under their guard. */
export function measureOnTerms(
  { policy, ancestry }: { policy: Decider; ancestry?: Ancestry },
  { config, setup }: Terms,
  options: Pick<WorkerOptions, 'clang' | 'jobs'>,
  { signal, report }: CallContext,
): Promise<TestProject[]> {
  const { problem, timeoutSeconds, memoryLimitMb, cache } = config;
  if (policy.problem !== problem)
    throw new UserError(`The policy is for ${policy.problem}, but the runs' problem is ${problem}. Name another.`);
  const { clang = config.clang, jobs } = options;
  return withWorkers({ problem, timeoutSeconds, memoryLimitMb, cache, clang, jobs }, signal, async (workers) => {
    const [own, theirs] = [workers.settings.compiler, setup.compiler];
    if (own.identity !== theirs.identity)
      throw new UserError(
        `The runs used clang ${theirs.version} at ${theirs.path}, and ${own.path} is another compiler. Name theirs with --clang.`,
      );
    const sampled = { ...config, sampleMegabytes: setup.sampleMegabytes };
    const projects = await loadTestProjects(sampled, own, [], ancestry);
    let done = 0;
    const total = compilesOfProjects(projects).length;
    const gauge: ProjectGauge = {
      workers,
      measure: measureOfCheckpoint(config, setup),
      async compile(module, actor, request) {
        const result = await workers.rollout(module, actor, request);
        report({ activity: 'Scoring', done: Math.min(++done, total), total });
        return result.ok ? result : undefined;
      },
    };
    const measured: TestProject[] = [];
    for (const project of projects) {
      const caveat = project.caveat ?? (ancestry?.complete ? undefined : UNCHECKED);
      measured.push(await measureProject(gauge, { ...project, caveat }, policy));
    }
    return measured;
  });
}

export async function scoresIn(folder: string): Promise<string[]> {
  const names = (await namesIn(folder)).filter((name) => name.endsWith(SCORE_SUFFIX) && !name.startsWith('.'));
  return names.sort().map((name) => path.join(folder, name));
}

/** As a row of a report, which the file names. */
export async function readScore(file: string, options: ReportOptions): Promise<Group<FinishedRun>> {
  const { policy, problem, results } = await readJson(file, scoreSchema);
  const settings = { policy };
  const runs = results.map(({ seed, testProjects }) => ({
    folder: file,
    seed,
    settings,
    figures: figuresOf({ testProjects }, costOf({ problem }), options),
    usedCache: false,
    endedEarly: false,
  }));
  return { name: path.basename(file, SCORE_SUFFIX), settings, runs };
}
