import { copyFile } from 'node:fs/promises';
import { version } from '../../package.json';
import { UserError } from '../../shared/errors';
import { keyOf } from '../../shared/inspection';
import { sampleMegabytesOf } from '../../shared/measured-sample';
import type { RunConfig } from '../../shared/run-config';
import type { RunSetup } from '../../shared/run-records';
import { countsInstructions } from '../compiler/instruction-counts';
import type { Compiler } from '../compiler/toolchain';
import { loadCorpora, type LoadedModule } from '../corpus/corpora';
import { profilePath, readProfile } from '../corpus/profile/profile-folder';
import { requireFitTargets } from '../corpus/unfit-targets';
import { type BuildProgram, loadBuild } from '../evaluation/recorded-build';
import { writeJson } from '../files';
import { PROFILE_FILE } from '../policy/choices';
import { FileWatch } from '../rollouts/input-watch';
import { ancestryOfPolicy, inheritedAncestry, writeAncestry } from './folder/ancestry';
import { requireCorpora } from './folder/missing-corpora';
import type { RunFolder } from './folder/run-folder';
import { RunInputs } from './folder/run-inputs';
import { membersOf, type RunModule } from './run-modules';
import { programsCanJudge, withoutTest } from './run-programs';
import { assignSplits } from './splits';
import { type HeldOutProject, loadTestProjects } from './test-projects';

export interface PreparedRun {
  setup: RunSetup;
  modules: RunModule[];
  /** Empty unless a corpus was recorded. */
  build: BuildProgram[];
  projects: HeldOutProject[];
  inputs: RunInputs;
  files: FileWatch;
}

/** The run's modules with their splits: decided and stored on the first start, and checked on every later one. */
export async function setUpRun(run: RunFolder, config: RunConfig, compiler: Compiler): Promise<PreparedRun> {
  requireCorpora(run, config);
  const { modules: loaded, skipped } = await loadCorpora(config.corpora, compiler, config.sampler === 'whole');
  if (loaded.some(({ flags }) => countsInstructions(flags) !== Boolean(config.profiled)))
    throw new UserError(
      'The corpus has lost its profile folder, or holds modules of a profiled corpus. Profile the build again.',
    );
  requireFitTargets(config.problem, loaded);
  const build = config.rewardCommand ? [] : await loadBuild(config.corpora, compiler);
  const setup = (await run.setup()) ?? (await firstSetup(run, config, { compiler, skipped }, loaded, build));
  requireCompiler(setup, compiler);
  if (setup.chosenOn === 'programs' && !programsCanJudge(config, build)) {
    throw new UserError(
      "The corpus has lost the programs that choose the run's checkpoint. Record the build again, and resume.",
    );
  }
  const modules = membersOf(setup, loaded);
  if (modules.length < setup.modules.length) {
    const found = new Set(modules.map(({ id }) => id));
    const lost = setup.modules.filter((module) => !found.has(keyOf(module)));
    throw new UserError(
      `The corpus has lost ${lost.length} of the run's modules, such as ${lost[0].name}. ` +
        'Restore them, or start a new run from a checkpoint with --initial-policy.',
    );
  }
  const [inputs, files] = [await RunInputs.open(run, setup), new FileWatch()];
  inputs.requireUnchanged(modules);
  // The test modules too, although they are not compiled until the end.
  const sampled = modules.filter(({ unsampled }) => !unsampled);
  for (const module of sampled) files.check(module);
  await inputs.record(sampled);
  const ancestry = config.initialPolicy === undefined ? undefined : await inheritedAncestry(run, config.initialPolicy);
  const projects = await loadTestProjects(
    { ...config, sampleMegabytes: setup.sampleMegabytes },
    compiler,
    loaded,
    ancestry,
  );
  return { setup, modules, build, projects, inputs, files };
}

export function requireCompiler({ compiler: first }: RunSetup, compiler: Compiler): void {
  if (first.identity === compiler.identity) return;
  throw new UserError(
    `The run began with clang ${first.version} at ${first.path}, but ${compiler.path} is another compiler. ` +
      'Name the first with --clang, or start a new run from a checkpoint with --initial-policy.',
  );
}

async function firstSetup(
  run: RunFolder,
  config: RunConfig,
  found: Pick<RunSetup, 'compiler' | 'skipped'>,
  loaded: LoadedModule[],
  build: BuildProgram[],
): Promise<RunSetup> {
  const ancestry = config.initialPolicy === undefined ? undefined : await ancestryOfPolicy(config.initialPolicy);
  if (ancestry) await writeAncestry(run.root, ancestry);
  const byPrograms = programsCanJudge(config, build);
  const modules = assignSplits(loaded, byPrograms ? withoutTest(config) : config, ancestry);
  const split = !config.rewardCommand && modules.some(({ split }) => split === 'validation') ? 'validation' : 'train';
  const setup: RunSetup = {
    version: 1,
    whittle: version,
    ...found,
    chosenOn: byPrograms ? 'programs' : split,
    sampleMegabytes: sampleMegabytesOf(config),
    knowsAncestors: ancestry?.complete,
    modules,
  };
  // An export brings it along, and must not need the corpus.
  if (config.profiled && (await readProfile(config.corpora[0].path)).addsProfile)
    await copyFile(profilePath(config.corpora[0].path, PROFILE_FILE), run.file(PROFILE_FILE));
  await writeJson(run.file('setup.json'), setup);
  return setup;
}
