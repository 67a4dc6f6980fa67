// builtin:inlining on whole projects that it never saw, beside its peers, and as the start of a run.
// --only links,peers,starts  --split test  --projects astyle,byacc  --clang clang-19  --keep DIR
import path from 'node:path';
import { parseArgs } from 'node:util';
import { groups } from 'd3-array';
import { measureProject } from '../../build/pretrain/measure';
import { findNamedCompiler } from '../../electron/compiler/named-compiler';
import { buildProject, chooseProjects } from '../../electron/corpus/samples/build-suite';
import type { Project } from '../../electron/corpus/samples/suite';
import { readCard } from '../../electron/export/model-card';
import { loadPolicy } from '../../electron/policy/policy-file';
import type { SuiteSplit } from '../../shared/corpus';
import { Random } from '../../shared/random';
import { quantile } from '../../shared/statistics';
import type { Table } from './table';
import { coldRun, geometricMean, percent } from './training';

const POLICY = 'builtin:inlining';
const RESAMPLES = 10_000;
/** With their default settings, a step of either peer takes this many. */
const PEER_COMPILES_A_STEP = 32;
const GOAL = 0.03;

const kindOf = ({ language, shared }: Pick<Project, 'language' | 'shared'>): string =>
  `${language} ${shared ? 'shared library' : 'executable'}`;

/** A percentile bootstrap over the projects. */
function withInterval(saved: number[]): string {
  const random = new Random('bootstrap');
  const resampled = () => geometricMean(saved.map(() => saved[random.below(saved.length)]));
  const means = Array.from({ length: RESAMPLES }, resampled);
  return `${percent(geometricMean(saved))} (${percent(quantile(means, 0.025))} to ${percent(quantile(means, 0.975))})`;
}

export default async function pretrained(args: string[]): Promise<Table[]> {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ args, options: { only: text, split: text, projects: text, clang: text, keep: text } });
  const wants = (part: string) => values.only?.split(',').includes(part) ?? true;
  const projects = chooseProjects(values.projects?.split(','), [(values.split ?? 'test') as SuiteSplit]);
  const compiler = await findNamedCompiler(values.clang);
  const out = path.resolve('node_modules/.cache/whittle/suite', compiler.identity);
  const corpusOf = (project: Project) =>
    buildProject(project, { out, compiler }, { signal: new AbortController().signal, report() {} });

  async function links(title: string, folder: string): Promise<Table> {
    const policy = await loadPolicy(folder);
    const measured = [];
    for (const project of projects)
      measured.push({ ...project, ...(await measureProject(await corpusOf(project), policy, compiler.path)) });
    const rows = measured.map(({ guarded, unguarded, ...project }) => ({
      Program: `${project.name} (${kindOf(project)})`,
      Plain: String(guarded.baseline),
      'No guard': percent(unguarded.reward),
      'With the guard': percent(guarded.reward),
    }));
    // A shared library also loses a symbol and its name with each function, so it would flatter the executables' mean.
    for (const [kind, own] of groups(measured, kindOf)) {
      rows.push({
        Program: `${kind}: geometric mean (95% interval)`,
        Plain: '',
        'No guard': withInterval(own.map(({ unguarded }) => unguarded.reward)),
        'With the guard': withInterval(own.map(({ guarded }) => guarded.reward)),
      });
    }
    return { title: `${title}, with ${compiler.version}`, rows };
  }

  async function peer(learner: 'es' | 'ppo'): Promise<Table> {
    const corpora = [];
    for (const project of chooseProjects(undefined, ['train'])) corpora.push({ path: await corpusOf(project) });
    const steps = Math.ceil((await readCard(POLICY))!.compiles! / PEER_COMPILES_A_STEP);
    // By objects, so that its compiles go to learning, and not to linking every project at each checkpoint.
    const config = {
      corpora,
      learner,
      steps,
      objective: 'object',
      clang: compiler.path,
      [learner]: { validateEvery: 16 },
    } as const;
    const { run, result, metrics } = await coldRun(`peer-${learner}`, config, values.keep);
    return links(`${learner} after ${metrics.at(-1)!.compiles} compiles`, run.checkpoint(result.step));
  }

  async function starts(): Promise<Table> {
    const rows = [];
    for (const project of projects) {
      for (const learner of ['credit', 'search'] as const) {
        for (const initialPolicy of [undefined, POLICY]) {
          const config = { corpora: [{ path: await corpusOf(project) }], learner, initialPolicy, minutes: 1 };
          const name = `${project.name}-${learner}-${initialPolicy ? 'pretrained' : 'cold'}`;
          const { metrics } = await coldRun(name, config, values.keep);
          const reached = metrics.find(({ programs_reward = 0 }) => programs_reward >= GOAL);
          rows.push({
            Program: project.name,
            Learner: learner,
            Start: initialPolicy ?? 'none',
            [`Time to ${percent(GOAL)}`]: reached ? `${reached.seconds.toFixed(0)} s` : 'never',
            'After a minute': percent(Math.max(...metrics.map(({ programs_reward = 0 }) => programs_reward))),
          });
        }
      }
    }
    return { title: 'What it buys a run on the program itself', rows };
  }

  return [
    ...(wants('links') ? [await links(POLICY, POLICY)] : []),
    ...(wants('peers') ? [await peer('es'), await peer('ppo')] : []),
    ...(wants('starts') ? [await starts()] : []),
  ];
}
