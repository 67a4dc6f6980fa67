import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import type { CallContext } from '../../../shared/call';
import { CORPUS_LIMITS, countOf, type ExtractionReport, type ModuleProblem } from '../../../shared/corpus';
import { messageOf, UserError } from '../../../shared/errors';
import { writeJson } from '../../files';
import { isOptimized } from '../bitcode-records';
import { DESCRIPTION_FILE } from '../description';
import { flagName, formatCommand, UNWANTED_FOR_BITCODE, withoutFlags } from '../flags';
import { risksInCommands } from '../risky-flags';
import { scanCorpus } from '../scan';
import { Warnings } from '../warnings';
import type { Candidate, ExtractSettings, Found } from './candidate';
import { uniqueNamer } from './names';
import { hasDecisions } from './probe';

const NO_DECISIONS = 'No calls to decide on: a policy can neither learn from these modules nor change them.';
const NEEDS_CONSENT =
  'Not checked: the command loads a plugin or names other files. Training will show them and ask first.';
const OPTIMIZED =
  'Already optimized: most of its calls have been decided, so a policy would meet other code in your build. ' +
  'Compile with -Xclang -fembed-bitcode=all (with the -Xclang), or extract from compile_commands.json.';
const NOT_THINLTO = 'it is not the output of a ThinLTO link, and a corpus cannot mix the two kinds';
const REASONS_SHOWN = 5;
/** Errors that would befall every other module too. */
const FATAL_CODES = ['ENOSPC', 'EDQUOT', 'EROFS'];

export interface WriteOptions extends ExtractSettings, CallContext {
  jobs?: number;
  /** What the progress calls the first pass. */
  activity: string;
  /** Runs the optimizer once on each module, to see that it compiles and has decisions. */
  probe: boolean;
}

/** Turns candidates into a corpus in ml-compiler-opt's layout. Each one that fails is skipped with its reason. */
export async function writeCorpus(
  root: string,
  found: Found,
  options: WriteOptions,
): Promise<Omit<ExtractionReport, 'root'>> {
  if (found.candidates.length > CORPUS_LIMITS.modules) {
    throw new UserError(
      `The input holds more than the limit of ${countOf(CORPUS_LIMITS.modules, 'module')}. Extract it in parts.`,
    );
  }
  const unique = uniqueNamer();
  const candidates = found.candidates.map((candidate) => ({ ...candidate, name: unique(candidate.name) }));
  const skipped = [...found.skipped];
  const warnings = new Warnings();
  const isThinlto = new Map<string, boolean>();

  async function skip(problem: ModuleProblem): Promise<void> {
    skipped.push(problem);
    isThinlto.delete(problem.name);
    // The name itself may be what the file system refused.
    await Promise.allSettled(
      ['.bc', '.cmd', '.thinlto.bc'].map((suffix) => rm(path.join(root, problem.name + suffix))),
    );
  }

  async function describe(): Promise<number> {
    const modules = [...isThinlto.keys()].sort();
    if (modules.length === 0) throw nothingUsable(skipped);
    await writeJson(path.join(root, DESCRIPTION_FILE), { has_thinlto: isThinlto.get(modules[0]), modules });
    return modules.length;
  }

  await eachModule(candidates, options.activity, options, skip, async (candidate) => {
    isThinlto.set(candidate.name, await writeModule(root, candidate, warnings));
  });
  if ([...isThinlto.values()].includes(true)) {
    for (const [name, thinlto] of isThinlto) if (!thinlto) await skip({ name, reason: NOT_THINLTO });
  }
  await describe();

  const scanned = await scanCorpus(root, { compiler: options.compiler, signal: options.signal });
  for (const problem of scanned.problems) await skip(problem);
  for (const { message, modules } of scanned.warnings) for (const name of modules) warnings.add(message, name);
  if (options.probe) {
    await eachModule(scanned.modules, 'Checking modules', options, skip, async (module) => {
      if (risksInCommands([module.flags], root).length > 0) warnings.add(NEEDS_CONSENT, module.name);
      else if (!(await hasDecisions(module, options))) warnings.add(NO_DECISIONS, module.name);
    });
  }
  return {
    modules: await describe(),
    skipped: skipped.sort((a, b) => a.name.localeCompare(b.name)),
    warnings: warnings
      .list()
      .map(({ message, modules }) => ({ message, modules: modules.filter((name) => isThinlto.has(name)).sort() }))
      .filter(({ modules }) => modules.length > 0),
  };
}

/** Gives whether the module is a ThinLTO one. */
async function writeModule(root: string, { name, writeBitcode }: Candidate, warnings: Warnings): Promise<boolean> {
  const stem = path.join(root, name);
  await mkdir(path.dirname(stem), { recursive: true });
  const { flags, thinltoIndex } = await writeBitcode(stem, (message) => warnings.add(message, name));
  const command = withoutFlags(flags, (word) => UNWANTED_FOR_BITCODE.has(flagName(word)));
  // ThinLTO's backends do start from optimized modules.
  if (!thinltoIndex && isOptimized(`${stem}.bc`)) warnings.add(OPTIMIZED, name);
  if (thinltoIndex) {
    await copyFile(thinltoIndex, `${stem}.thinlto.bc`);
    // ml-compiler-opt expects the flag to be there, and replaces its value.
    command.push(`-fthinlto-index=${name}.thinlto.bc`);
  }
  await writeFile(`${stem}.cmd`, formatCommand(command));
  return thinltoIndex !== undefined;
}

/** Returns only when all work has ended, also on a cancel, so that no compiler is still writing when the folder is removed. */
async function eachModule<T extends { name: string }>(
  items: T[],
  activity: string,
  { jobs, signal, report }: WriteOptions,
  skip: (problem: ModuleProblem) => Promise<void>,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const waiting = items.values();
  let done = 0;
  report({ activity, done, total: items.length });
  const lanes = await Promise.allSettled(
    Array.from({ length: jobs ?? availableParallelism() }, async () => {
      for (const item of waiting) {
        await work(item).catch((error: NodeJS.ErrnoException) => {
          if (FATAL_CODES.includes(error.code ?? ''))
            throw new UserError(`${error.message}. Choose a folder with room to write.`);
          return skip({ name: item.name, reason: messageOf(error) });
        });
        signal.throwIfAborted();
        report({ activity, done: ++done, total: items.length });
      }
    }),
  );
  for (const lane of lanes) if (lane.status === 'rejected') throw lane.reason;
}

function nothingUsable(skipped: ModuleProblem[]): UserError {
  const lines = skipped.slice(0, REASONS_SHOWN).map(({ name, reason }) => `  ${name}: ${reason}`);
  if (skipped.length > REASONS_SHOWN) lines.push(`  and ${skipped.length - REASONS_SHOWN} more`);
  return new UserError(
    ['No module could be made.', ...(skipped.length > 0 ? lines : ['The input lists no files.'])].join('\n'),
  );
}
