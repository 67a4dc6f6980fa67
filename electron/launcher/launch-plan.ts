import path from 'node:path';
import { identifyLinker } from '../compiler/linker';
import { expandResponseFiles } from '../compiler/response-files';
import { valueOf } from '../corpus/flags';
import { isProbe } from '../corpus/record/build-folder';
import { askDriver, type Job, linkJobAmong, ltoOf, makesObject, withDriverFlags } from '../corpus/record/driver-jobs';
import { withTempFolder } from '../files';
import { compilerMismatch, moduleFor, programFor } from '../policy/plan/matching';
import { decisionCount, PLAN_FILE } from '../policy/plan/plan';
import { type PlanIndex, readPlanIndex, readTuning, stemOf } from '../policy/plan/plan-folder';
import { compileFlags, linkerFlags } from '../policy/plan/tuning-flags';
import { type Exit, runCompiler } from './compiler-process';
import { note } from './notes';

/** A job's part of the plan: as a configuration file for the driver, and as flags for the job itself. */
interface Part {
  job: Job;
  config: string;
  flags: string[];
}

const RECORD_AGAIN = 'Record this build and search it, from this plan with --initial-policy.';

/** Runs one command of a build with its part of a plan. What the plan does not fit is built plainly, with a note. */
export async function launchWithPlan(folder: string, program: string, args: string[]): Promise<Exit> {
  const plan = await readPlanIndex(folder);
  const files = expandResponseFiles(args).map((word) => path.resolve(word));
  if (files.some(isProbe) || args.includes('-###')) return runCompiler(program, args);

  return withTempFolder('cc', async (scratch) => {
    const { jobs, version, isLinker, fault } = await askDriver(program, args, { directory: process.cwd(), scratch });
    const mismatch = version && compilerMismatch(plan, version);
    const objects = jobs.filter(makesObject);
    const link = linkJobAmong(jobs);
    if (version === undefined && fault)
      note(`built without the plan, because ${program} is not clang. Build with clang ${parseInt(plan.compiler)}.`);
    if (mismatch && (objects.length > 0 || link))
      note(`built without the plan, because ${mismatch}. Use that clang, or record this build and search it.`);
    // A command that clang refuses will say why itself.
    if (fault || mismatch) return runCompiler(program, args);

    const parts = [
      ...(await Promise.all(objects.map((job) => compilePart(folder, plan, job, sourceOf(job, jobs))))),
      link && (await linkPart(folder, plan, link)),
    ].filter((part) => part !== undefined);
    if (parts.length === 0 || (objects.length <= 1 && !isLinker)) {
      const configs = parts.flatMap(({ config }) => ['--config', config]);
      return runCompiler(program, withDriverFlags(args, configs));
    }
    // The driver gives all its sources the same flags, so its jobs are run one by one.
    let exit: Exit = { code: 0, signal: null };
    for (const job of jobs) {
      const flags = parts.find((part) => part.job === job)?.flags ?? [];
      const [tool, ...words] = job.toSpliced(job === link ? 1 : 2, 0, ...flags);
      if (!exit.failure) exit = await runCompiler(tool, words);
    }
    return exit;
  });
}

/** The file that the user named, where an earlier job has preprocessed it. */
function sourceOf(job: Job, jobs: readonly Job[]): string {
  const earlier = jobs.find((other) => other !== job && valueOf(other, '-o') === job.at(-1));
  return earlier ? sourceOf(earlier, jobs) : path.resolve(job.at(-1)!);
}

async function compilePart(folder: string, plan: PlanIndex, job: Job, source: string): Promise<Part | undefined> {
  const module = moduleFor(plan.modules, source, path.resolve(valueOf(job, '-o') ?? ''));
  if (module?.lto !== ltoOf(job)) {
    const cause = module
      ? `it was planned with ${module.lto === 'none' ? 'no' : module.lto} LTO`
      : `the plan, which is for ${namesOf(plan)}, lacks it`;
    note(`compiled ${source} without the plan, because ${cause}. ${RECORD_AGAIN}`);
    return undefined;
  }
  const stem = stemOf(folder, 'modules', module.name);
  const flags = compileFlags(await readTuning(folder, 'modules', module.name), stem);
  return { job, config: `${stem}.cfg`, flags: [`-fdepfile-entry=${path.resolve(folder, PLAN_FILE)}`, ...flags] };
}

async function linkPart(folder: string, plan: PlanIndex, job: Job): Promise<Part | undefined> {
  const words = expandResponseFiles(job);
  if (words.some((word) => /^(-r|--?(relocatable|version|help))$/.test(word))) return undefined;
  const output = valueOf(words, '-o') ?? 'a.out';
  const program = programFor(plan.programs, path.resolve(output));
  const tuning = program && (await readTuning(folder, 'programs', program.name));
  if (tuning && decisionCount(tuning) === 0) return undefined;
  const cause = program ? await linkMisfit(program, words) : `the plan is for ${namesOf(plan)}`;
  if (cause || !program || !tuning) {
    note(
      `linked ${output} without the plan, because ${cause}. ${program ? 'Link it as it was recorded, or record and search again.' : RECORD_AGAIN}`,
    );
    return undefined;
  }
  const stem = stemOf(folder, 'programs', program.name);
  return { job, config: `${stem}.cfg`, flags: linkerFlags(tuning, stem) };
}

async function linkMisfit(
  { linker, lto }: PlanIndex['programs'][number],
  words: string[],
): Promise<string | undefined> {
  const kind = await identifyLinker(words[0]).then(
    (found) => found.kind,
    () => undefined,
  );
  if (kind !== linker)
    return `${words[0]} cannot take a plan that was made for ${linker === 'lld' ? 'lld (-fuse-ld=lld)' : 'GNU ld'}`;
  return kind === 'gnu' && lto !== 'none' && !words.includes('-plugin') ? 'the link lacks -flto' : undefined;
}

function namesOf({ programs }: PlanIndex): string {
  return programs.map(({ name }) => name).join(', ');
}
