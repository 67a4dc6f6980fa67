// Makes a profiled corpus: collects or checks a profile, and cuts the hot functions out of the build.
import { copyFile, mkdir } from 'node:fs/promises';
import path from 'node:path';
import pLimit from 'p-limit';
import type { CallContext } from '../../../shared/call';
import { countOf } from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import { BY_FUNCTION_PROBLEM } from '../../../shared/problems/registry';
import {
  DEFAULT_COVERAGE,
  type Profile,
  type ProfileReport,
  type ProfileRequest,
  type ProgramWorkload,
  workloadSchema,
} from '../../../shared/profile';
import { PROGRAM_PLACEHOLDER } from '../../../shared/recipe-words';
import { shellWords } from '../../../shared/shell-words';
import { requireConsent } from '../../consent';
import { loadCorpora } from '../../corpus/corpora';
import { staged } from '../../corpus/extract/staging';
import { flagName, optLevelOf, PROFILE_FLAGS, valueOf } from '../../corpus/flags';
import type { CorpusModule } from '../../corpus/module';
import { type ProfiledModule, surveyProfiled, writeHotModules } from '../../corpus/profile/hot-modules';
import { busiestIn, flagsToUse, instrumentation, mergeProfiles } from '../../corpus/profile/profdata';
import { isProfiled, profileFile, profilePath } from '../../corpus/profile/profile-folder';
import { copyPrograms } from '../../corpus/profile/program-copy';
import { requireFitTargets } from '../../corpus/unfit-targets';
import { validate, writeJson } from '../../files';
import { PROFILE_FILE } from '../../policy/choices';
import { withWorkers, type Workers } from '../../rollouts/workers';
import { type BuildModule, type BuildProgram, loadBuild, takesPolicy } from '../recorded-build';
import { risksOfWorkload, withLibraries, withRunnable } from './runnable';
import { type WorkloadJob, type WorkloadRun, workloadTask } from './workload-task';

/** One profiled compile may be a whole amalgamation at -O2. */
const COMPILE_TIMEOUT_SECONDS = 1800;
const EXAMPLES = 3;

export type ProfileOptions = ProfileRequest & { out: string; clang?: string; jobs?: number };

export function profileCorpus(request: ProfileOptions, context: CallContext): Promise<ProfileReport> {
  if (request.coverage !== undefined && !(request.coverage > 0 && request.coverage <= 1))
    throw new UserError('The coverage must be above 0% and at most 100%. Leave it out for 98%.');
  const settings = { ...request, problem: BY_FUNCTION_PROBLEM, timeoutSeconds: COMPILE_TIMEOUT_SECONDS };
  return withWorkers(settings, context.signal, async (workers) => {
    const profiler = await Profiler.of(request, workers, context);
    const root = path.resolve(request.out);
    return { root, ...(await staged(root, (folder) => profiler.writeTo(folder))) };
  });
}

export function workloadOf({ workload, directory = '.', timeoutSeconds }: ProfileRequest): ProgramWorkload | undefined {
  if (workload === undefined) return undefined;
  const words = shellWords(workload);
  const command = words.some((word) => word.includes(PROGRAM_PLACEHOLDER)) ? words : [PROGRAM_PLACEHOLDER, ...words];
  return validate({ command, directory: path.resolve(directory), timeoutSeconds }, workloadSchema, 'the workload');
}

class Profiler {
  private constructor(
    private readonly request: ProfileOptions,
    private readonly workers: Workers,
    private readonly context: CallContext,
    /** In the order of the link, where there is one. */
    private readonly modules: CorpusModule[],
    private readonly program?: BuildProgram,
    private readonly workload?: ProgramWorkload,
  ) {}

  static async of(request: ProfileOptions, workers: Workers, context: CallContext): Promise<Profiler> {
    const [{ corpus }, workload] = [request, workloadOf(request)];
    requireConsent(risksOfWorkload(workload));
    const { compiler } = workers.settings;
    if (isProfiled(corpus))
      throw new UserError(`${corpus} is profiled already. Name the corpus that it was made from.`);
    const loaded = await loadCorpora([{ path: corpus }], compiler);
    requireFitTargets(BY_FUNCTION_PROBLEM, loaded.modules);
    const needsProgram = workload !== undefined || request.program !== undefined;
    const program = needsProgram ? chooseProgram(await loadBuild([{ path: corpus }], compiler), request) : undefined;
    const modules = program ? [...new Set(withLibraries(program).flatMap((each) => each.modules))] : loaded.modules;
    if (modules.some(({ thinltoIndex }) => thinltoIndex))
      throw new UserError(`${corpus} is a ThinLTO corpus. Record or extract a build without LTO.`);
    if (modules.every(({ flags }) => optLevelOf(flags) === '-O0'))
      throw new UserError(`${corpus} was built at -O0, where LLVM asks no policy. Record a build at -O2.`);
    return new Profiler(request, workers, context, modules, program, workload);
  }

  async writeTo(folder: string): Promise<Omit<ProfileReport, 'root'>> {
    const { request, workers, program, workload } = this;
    const { compiler } = workers.settings;
    const profdata = profilePath(folder, PROFILE_FILE);
    await mkdir(profilePath(folder));
    const addsProfile = !this.modules.some(({ flags }) => flags.some((word) => PROFILE_FLAGS.has(flagName(word))));
    if (!addsProfile && request.profdata)
      throw new UserError(`${request.corpus} was built with a profile of its own. Leave out --profdata.`);
    const instrumented = addsProfile && !request.profdata ? await this.collect(profdata) : undefined;
    const busiest = addsProfile ? await busiestIn(compiler, request.profdata ?? profdata) : [];
    if (request.profdata) await copyFile(request.profdata, profdata);

    const added = addsProfile ? await flagsToUse(compiler, profdata) : [];
    const limit = pLimit(workers.size);
    const step = this.stepper('Compiling with the profile', this.modules.length);
    const surveys = this.modules.map((module, at) =>
      limit(() =>
        step(
          surveyProfiled(
            { ...module, flags: [...module.flags, ...added] },
            path.join(workers.scratch, `plain-${at}`),
            compiler,
            this.context.signal,
          ),
        ),
      ),
    );
    await Promise.allSettled(surveys);
    const surveyed = await Promise.all(surveys);
    const warnings = this.faultsOfProfile(surveyed, busiest);
    if (program && workload) {
      await this.requireSteadyOutput(surveyed, instrumented);
      await copyPrograms(withLibraries(program), profilePath(folder), added);
    }

    const hot = await writeHotModules(surveyed, folder, request.coverage ?? DEFAULT_COVERAGE, {
      ...this.context,
      compiler,
      jobs: workers.size,
    });
    const profile: Profile = { version: 1, program: program?.name, workload, addsProfile, ...hot };
    await writeJson(profileFile(folder), profile);
    return { ...profile, warnings };
  }

  /** Builds the program with LLVM's instrumentation, and runs the workload. */
  private async collect(profdata: string): Promise<WorkloadRun> {
    const { workers, modules, program } = this;
    if (!program || !this.workload)
      throw new UserError('Give --workload, a command that runs the program, or --profdata, a profile of it.');
    const { compiler } = workers.settings;
    const { compile, link: runtime } = await instrumentation(compiler, valueOf(modules[0].flags, '-triple')!);
    const step = this.stepper('Instrumenting', modules.length);
    const compileTo = async (module: BuildModule, keepObjectAt: string): Promise<void> => {
      const instrumented = { ...module, flags: [...module.flags, ...compile] };
      const result = await step(workers.rollout(instrumented, { kind: 'plain' }, { keepObjectAt, cacheObject: true }));
      if (!result.ok) throw new UserError(`${module.name}: ${result.reason}\n${result.stderr}`);
    };
    const raw = path.join(workers.scratch, 'profiles');
    await mkdir(raw);
    const run = await withRunnable(program, workers, { compileTo, runtime }, (executable) =>
      this.run({ executable, env: { LLVM_PROFILE_FILE: path.join(raw, '%m.profraw') } }),
    );
    await mergeProfiles(compiler, raw, profdata).catch(() => {
      throw new UserError(
        `The workload wrote no profile. It must start ${PROGRAM_PLACEHOLDER}, which must end by exit() or by returning from main.`,
      );
    });
    return run;
  }

  /** A policy's build is checked by its output, which must therefore be the same in every run. */
  private requireSteadyOutput(surveyed: ProfiledModule[], earlier: WorkloadRun | undefined): Promise<void> {
    const compileTo = (module: BuildModule, file: string): Promise<void> =>
      copyFile(surveyed.find(({ name }) => name === module.name)!.objectFile, file);
    return withRunnable(this.program!, this.workers, { compileTo }, async (executable) => {
      const [first, second] = [earlier ?? (await this.run({ executable })), await this.run({ executable })];
      if (first.output !== second.output)
        throw new UserError(
          'The workload prints other output each time, so a wrong build could not be told from a right one. Keep times and addresses off its stdout.',
        );
    });
  }

  private async run(job: Omit<WorkloadJob, 'workload'>): Promise<WorkloadRun> {
    this.context.report({ activity: 'Running the workload', done: 0, total: 1 });
    const workload = this.workload!;
    const run = await this.workers.compute(workloadTask, { ...job, workload });
    if ('output' in run) return run;
    throw new UserError(
      `The workload ${run.reason}, in ${workload.directory}. It must exit with 0 within --timeout.\n${run.stderr}`.trim(),
    );
  }

  /** Throws where the profile is of no use, and otherwise names what it lacks. */
  private faultsOfProfile(surveyed: ProfiledModule[], busiest: string[]): string[] {
    const profile = this.request.profdata ?? "The build's profile";
    const known = new Set(surveyed.flatMap(({ profileNames }) => profileNames));
    const stale = [...new Set(surveyed.flatMap((module) => module.stale))];
    const foreign = busiest.filter((name) => !known.has(name));
    const inflated = surveyed.flatMap((module) => [...module.inflated]);
    const some = (names: string[]): string => names.slice(0, EXAMPLES).join(', ');
    const faults = [
      stale.length > 0 &&
        `${profile} is stale: ${countOf(stale.length, 'function')} changed since, such as ${some(stale)}. Their counts are lost.`,
      foreign.length > 0 &&
        `${profile} does not match this build, which lacks ${foreign.length} of its busiest functions, such as ${some(foreign)}. ` +
          "A static function is known by its source's path, as the compiler was given it.",
      inflated.length > 0 &&
        `LLVM derives impossible counts for ${countOf(inflated.length, 'function')}, such as ${some(inflated)}. Those are not tuned.`,
    ].filter((fault) => fault !== false);
    if (surveyed.some(({ costs }) => [...costs.values()].some((cost) => cost > 0))) return faults;
    throw new UserError(
      [...faults, 'No function of the build has a count. Collect a profile with --workload.'].join('\n'),
    );
  }

  private stepper(activity: string, total: number): <T>(work: Promise<T>) => Promise<T> {
    let done = 0;
    this.context.report({ activity, done, total });
    return (work) => work.finally(() => this.context.report({ activity, done: ++done, total }));
  }
}

function chooseProgram(build: BuildProgram[], { corpus, program: wanted }: ProfileRequest): BuildProgram {
  const executables = build.filter(({ recorded }) => recorded.kind === 'executable');
  const names = executables.map(({ name }) => name).join(', ');
  if (executables.length === 0)
    throw new UserError(`${corpus} has no recorded executable to run. Record the build with "whittle cc --record".`);
  if (wanted === undefined && executables.length > 1)
    throw new UserError(`${corpus} has several executables. Choose one with --program: ${names}.`);
  const program = executables.find(({ name }) => name === (wanted ?? name));
  if (!program) throw new UserError(`${corpus} has no executable "${wanted}". Choose from ${names}.`);
  if (!withLibraries(program).every(({ modules }) => modules.every(takesPolicy)))
    throw new UserError(
      `${program.name} is built with -flto, so the linker allocates its registers, and asks no policy. Record a build without LTO.`,
    );
  return program;
}
