// The projects that a run holds out whole. They are checked when it starts, and compiled only for its result.
import path from 'node:path';
import { countOf } from '../../shared/corpus';
import { UserError } from '../../shared/errors';
import { keyOf } from '../../shared/inspection';
import type { ProgramReport } from '../../shared/program-sizes';
import { rewardOf } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import { sum } from '../../shared/statistics';
import { type TestProject, winsAndWorst } from '../../shared/test-projects';
import { findNamedCompiler } from '../compiler/named-compiler';
import type { Compiler } from '../compiler/toolchain';
import { loadCorpora, type LoadedModule } from '../corpus/corpora';
import { requireFitTargets } from '../corpus/unfit-targets';
import type { CorpusModule } from '../corpus/module';
import { findSharedSource } from '../corpus/shared-sources';
import { sourceOf } from '../corpus/source-identity';
import { ProgramSizes } from '../evaluation/program-sizes';
import { LinkFailure } from '../evaluation/rebuild';
import { type BuildProgram, loadBuild, modulesTakingPolicy } from '../evaluation/recorded-build';
import { totalsOf } from '../evaluation/totals';
import type { Decider } from '../policy/decider';
import { greedyActor } from '../rollouts/actor';
import type { Workers } from '../rollouts/workers';
import { type Ancestry, ancestryOfPolicy } from './folder/ancestry';
import type { RunCompiles } from './run-compiles';
import { sampleToMeasure } from './splits';

export interface HeldOutProject {
  name: string;
  /** Its number among the corpora, which counts on from those that are trained on. */
  corpus: number;
  sample: LoadedModule[];
  unsampled: number;
  skipped: number;
  /** Empty unless it was recorded. */
  build: BuildProgram[];
  caveat?: string;
}

/** Refuses a project that shares sources with `trained`, or with what the initial policy saw. */
export async function loadTestProjects(
  config: RunConfig,
  compiler: Compiler,
  trained: readonly LoadedModule[],
  ancestry: Ancestry | undefined,
): Promise<HeldOutProject[]> {
  const folders = config.testCorpora ?? [];
  const names = folders.map((folder) => path.basename(folder));
  const projects: HeldOutProject[] = [];
  for (const [index, folder] of folders.entries()) {
    if (folders.indexOf(folder) < index) throw new UserError(`The test corpus ${folder} is named twice. Name it once.`);
    const { modules, skipped } = await loadCorpora([{ path: folder }], compiler);
    requireFitTargets(config.problem, modules);
    const [own, twin] = findSharedSource(modules, trained) ?? [];
    if (own && twin) {
      throw new UserError(
        `The test corpus ${folder} is not held out: its ${own.name} has the same source as ${twin.name} of ${config.corpora[twin.corpus].path}. ` +
          'Test on another project.',
      );
    }
    const sample = sampleToMeasure(modules, 'test', config);
    projects.push({
      // A build's corpus is often called just that.
      name: new Set(names).size === names.length ? names[index] : folder,
      corpus: config.corpora.length + index,
      sample,
      unsampled: modules.length - sample.length,
      skipped: skipped.length,
      build: config.rewardCommand ? [] : await loadBuild([{ path: folder }], compiler),
      caveat: ancestry && checkAncestry(folder, modules, ancestry),
    });
  }
  return projects;
}

/** The same refusals before a run is made, so that none is left behind as failed. */
export async function checkTestProjects(config: RunConfig): Promise<void> {
  if (!config.testCorpora?.length) return;
  const compiler = await findNamedCompiler(config.clang);
  const { modules } = await loadCorpora(config.corpora, compiler, config.sampler === 'whole');
  const ancestry = config.initialPolicy === undefined ? undefined : await ancestryOfPolicy(config.initialPolicy);
  await loadTestProjects(config, compiler, modules, ancestry);
}

/**
 * An ancestry knows sources only by their names, which unrelated projects share by chance. So a project is refused when
 * most of it has such names, and a lesser match gives a caveat.
 */
function checkAncestry(folder: string, modules: LoadedModule[], { train, validation }: Ancestry): string | undefined {
  const seen = new Set([...train, ...validation]);
  const matches = modules.filter((module) => seen.has(sourceOf(module)) || seen.has(module.name));
  if (matches.length === 0) return undefined;
  const bytesOf = (some: LoadedModule[]): number =>
    sum(some.filter(({ name }) => !/(^|\/)main\.[^/]*$/i.test(name)).map(({ bitcodeBytes }) => bitcodeBytes));
  const which = `${countOf(matches.length, 'source')} of the same name, such as that of ${matches[0].name}`;
  if (2 * bytesOf(matches) > bytesOf(modules)) {
    throw new UserError(
      `The test corpus ${folder} is not held out: the initial policy was trained on ${which}. Test on another project.`,
    );
  }
  return `The initial policy was trained on ${which}. If that is the same code, this project is not wholly held out.`;
}

/** A module for each compile that measuring them takes: one plain, and one with the policy. */
export function compilesOfProjects(projects: readonly HeldOutProject[]): CorpusModule[] {
  return projects.flatMap(({ sample, build }) => {
    const modules = new Map([...sample, ...modulesTakingPolicy(build)].map((module) => [module.id, module]));
    return [...modules.values(), ...modules.values()];
  });
}

export interface ProjectGauge {
  workers: Workers;
  /** What the guard judges by. */
  measure: string;
  compile: RunCompiles['compileForLink'];
}

export async function measureProject(
  { workers, measure, ...gauge }: ProjectGauge,
  { name, corpus, sample, unsampled, skipped, build, caveat }: HeldOutProject,
  policy: Decider,
): Promise<TestProject> {
  const compile: typeof gauge.compile = (module, actor, request) =>
    gauge.compile({ ...module, corpus, id: keyOf({ corpus, name: module.name }) }, actor, request);

  // First, since the cache then has the modules' own sizes too.
  let linked: ProgramReport = {};
  if (build.length > 0) {
    linked = await new ProgramSizes(build, workers, compile).measure(policy, measure).then(
      ({ programs, programNotes }) => ({ programs, programNotes }),
      (error: unknown) => {
        if (error instanceof LinkFailure) return { programNotes: [error.message] };
        throw error;
      },
    );
  }
  const pairs = await Promise.all(
    sample.map(async (module) => {
      const [baseline, rollout] = await Promise.all([
        compile(module, { kind: 'plain' }, { sizesOnly: true }),
        compile(module, greedyActor(policy), { sizesOnly: true }),
      ]);
      return baseline ? [{ module: { ...module, baseline }, rollout }] : [];
    }),
  ).then((all) => all.flat());
  const outcomes = pairs.flatMap(({ module, rollout }) => (rollout ? { module, rollout } : []));
  const rewards = outcomes.map(({ module, rollout }) => ({
    name: module.name,
    reward: rewardOf(module.baseline.cost, rollout.cost),
  }));
  const totals = totalsOf({
    outcomes,
    failed: pairs.filter(({ rollout }) => !rollout).map(({ module }) => module),
    leftOut: skipped + sample.length - pairs.length,
    unsampled,
  });
  return { name, totals, ...winsAndWorst(rewards), ...linked, caveat };
}
