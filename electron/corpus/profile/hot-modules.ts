// Finds where a profiled build spends its instructions, and writes those functions as a corpus of small modules.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { group } from 'd3-array';
import pLimit from 'p-limit';
import type { CallContext } from '../../../shared/call';
import { UserError } from '../../../shared/errors';
import type { Profile } from '../../../shared/profile';
import { sum } from '../../../shared/statistics';
import { demangler } from '../../compiler/demangle';
import {
  countedAbove,
  COUNTING_FLAGS,
  INSTRUCTIONS_PASS,
  parseInstructionCounts,
} from '../../compiler/instruction-counts';
import { readObject } from '../../compiler/objects/read-object';
import { remarkFlags, splitRemarks } from '../../compiler/remarks';
import { attempt, run } from '../../compiler/subprocess';
import type { Compiler } from '../../compiler/toolchain';
import { writeJson, writeWhole } from '../../files';
import { DESCRIPTION_FILE } from '../description';
import { formatCommand, withoutFlags } from '../flags';
import type { CorpusModule } from '../module';
import { definedIn, extractFunctions, sourceFileOf } from './extract-functions';
import { staleIn } from './profdata';

/** More would leave each too little of a run's time. */
const MOST_HOT_FUNCTIONS = 500;
/** The end of a source's path that tells it from others, wherever the project lies. */
const SOURCE_NAMES = 2;

export interface ProfiledModule extends CorpusModule {
  /** The file of its text, as the optimizer left it. */
  optimized: string;
  objectFile: string;
  source: string;
  /** Estimated instructions, by function. */
  costs: Map<string, number>;
  /** The functions of which the linker keeps one copy. */
  shared: Set<string>;
  /** What a profile would call its functions. */
  profileNames: string[];
  stale: string[];
  /** The functions whose estimate cannot be true. */
  inflated: Set<string>;
}

function emitting(flags: readonly string[], ...action: string[]): string[] {
  return flags.flatMap((flag) => (flag === '-emit-obj' ? action : flag));
}

/** Between text and bitcode, with no other change. */
function converting(flags: readonly string[], action: string, from: string, to: string): string[] {
  return [...emitting(flags, action, '-emit-llvm-uselists', '-disable-llvm-passes'), '-x', 'ir', from, '-o', to];
}

/** Compiles a module whose flags name a profile. Its files are named after `stem`. */
export async function surveyProfiled(
  module: CorpusModule,
  stem: string,
  { path: clang }: Compiler,
  signal: AbortSignal,
): Promise<ProfiledModule> {
  const [text, optimized, objectFile, remarks] = ['ll', 'bc', 'o', 'yaml'].map((extension) => `${stem}.${extension}`);
  // The build may silence the warning of a stale profile, or make it an error.
  const flags = module.flags.filter((flag) => !/^-(w$|W)/.test(flag));
  const input = ['-x', 'ir', module.bitcode];
  await run(clang, converting(flags, '-emit-llvm', module.bitcode, text), { signal });
  const unoptimized = await readFile(text, 'utf8');
  const source = sourceFileOf(unoptimized);

  // The order of a value's uses steers code generation, and is forgotten unless asked for.
  const optimizing = [...emitting(flags, '-emit-llvm-bc', '-emit-llvm-uselists'), ...input, '-o', optimized];
  const { failure, stderr } = await attempt(clang, optimizing, { signal });
  signal.throwIfAborted();
  if (failure) throw new UserError(`${module.name} does not compile with the profile: clang ${failure}.\n${stderr}`);
  const counting = [...COUNTING_FLAGS, ...remarkFlags(INSTRUCTIONS_PASS, remarks)];
  await run(clang, [...flags, ...counting, '-disable-llvm-passes', '-x', 'ir', optimized, '-o', objectFile], {
    signal,
  });
  const { functions } = readObject(await readFile(objectFile));
  const records = splitRemarks(await readFile(remarks));
  await run(clang, converting(flags, '-emit-llvm', optimized, text), { signal });
  // In a loop with several entries, LLVM can make billions of a few runs. No block runs more often than all counters together.
  const [, allCounts = Infinity] = /!"TotalCount", i64 (\d+)/.exec(await readFile(text, 'utf8')) ?? [];
  for (const file of [optimized, remarks]) await rm(file);
  return {
    ...module,
    optimized: text,
    objectFile,
    source,
    costs: parseInstructionCounts(records),
    inflated: countedAbove(records, 2 * Number(allCounts)),
    shared: new Set([...functions].flatMap(([name, { shared }]) => (shared ? name : []))),
    profileNames: definedIn(unoptimized).flatMap((name) => [name, `${source};${name}`]),
    stale: staleIn(stderr),
  };
}

/** The hot functions of one source stay together, since they share its command. */
export async function writeHotModules(
  surveyed: readonly ProfiledModule[],
  root: string,
  coverage: number,
  { compiler, jobs, signal, report }: CallContext & { compiler: Compiler; jobs: number },
): Promise<Pick<Profile, 'estimate' | 'modules'>> {
  const linked = new Set<string>();
  const all = surveyed.flatMap((module) =>
    [...module.costs]
      .filter(([symbol]) => !module.inflated.has(symbol))
      .filter(([symbol]) => !module.shared.has(symbol) || linked.size < linked.add(symbol).size)
      .map(([symbol, estimate]) => ({ module, symbol, estimate })),
  );
  const estimate = sum(all.map((each) => each.estimate));
  let left = coverage * estimate;
  const hot = all
    .sort((a, b) => b.estimate - a.estimate)
    .filter((each, at) => at < MOST_HOT_FUNCTIONS && each.estimate > 0 && (left -= each.estimate) + each.estimate > 0);
  const demangle = await demangler(
    compiler,
    hot.map(({ symbol }) => symbol),
    signal,
  );

  const byModule = [...group(hot, ({ module }) => module)];
  let done = 0;
  const limit = pLimit(jobs);
  const writing = byModule.map(([module, own]) =>
    limit(async () => {
      const stem = path.join(root, module.name);
      const text = module.optimized;
      await mkdir(path.dirname(stem), { recursive: true });
      // The counts are in the code by now.
      const flags = withoutFlags(module.flags, (word) => /^-(fprofile-|fmemory-profile-|W)/.test(word));
      await writeFile(text, extractFunctions(await readFile(text, 'utf8'), new Set(own.map(({ symbol }) => symbol))));
      await run(compiler.path, converting(flags, '-emit-llvm-bc', text, `${stem}.bc`), { signal });
      await writeWhole(`${stem}.cmd`, formatCommand([...flags, ...COUNTING_FLAGS]));
      report({ activity: 'Extracting the hot functions', done: ++done, total: byModule.length });
    }),
  );
  await Promise.allSettled(writing);
  await Promise.all(writing);
  await writeJson(path.join(root, DESCRIPTION_FILE), {
    modules: byModule.map(([{ name }]) => name),
    has_thinlto: false,
  });
  return {
    estimate,
    modules: byModule.map(([{ name, source, costs }, own]) => ({
      name,
      source: path.resolve('/', source).split('/').filter(Boolean).slice(-SOURCE_NAMES).join('/'),
      estimate: sum(costs.values()),
      functions: own.map(({ symbol, estimate: cost }) => ({ symbol, name: demangle(symbol), estimate: cost })),
    })),
  };
}
