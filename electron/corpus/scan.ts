import { existsSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { CallContext } from '../../shared/call';
import { CORPUS_LIMITS, type CorpusWarning, type ModuleProblem } from '../../shared/corpus';
import { messageOf, UserError } from '../../shared/errors';
import { type FlagRules, flagRulesSchema } from '../../shared/flag-rules';
import { matchNames } from '../../shared/subset-list';
import { countsInstructions } from '../compiler/instruction-counts';
import { type Compiler, findCompiler } from '../compiler/toolchain';
import { requireConsent } from '../consent';
import { corpusRoot, type Description, DESCRIPTION_FILE, faultInName, readDescription } from './description';
import { cc1Flags } from './driver';
import { FlagEditor } from './flag-editor';
import type { CorpusModule } from './module';
import { ModuleReader } from './module-reader';
import { risksInDriverCommands } from './risky-flags';
import { Warnings } from './warnings';

/** The scan lets the event loop run this often. */
const SLICE_MILLISECONDS = 8;

export interface ScanOptions extends Partial<CallContext> {
  flagRules?: FlagRules;
  /** Bitcode from a newer LLVM than this one's is a problem. */
  compiler?: Compiler;
  /** Reads these modules only. */
  subset?: readonly string[];
}

export interface ScannedCorpus {
  root: string;
  hasThinlto: boolean;
  modules: CorpusModule[];
  problems: ModuleProblem[];
  warnings: CorpusWarning[];
  /** The names in `subset` that the corpus does not list. */
  unknown: string[];
}

/** Reads a corpus in ml-compiler-opt's layout. A bad module is listed with its cause and costs only itself. */
export async function scanCorpus(folder: string, options: ScanOptions = {}): Promise<ScannedCorpus> {
  const root = corpusRoot(folder);
  const description = await readDescription(root);
  const { entries, unknown } = chooseEntries(description.modules, options.subset);
  const override = await overrideOf(root, description, options.compiler);
  const editor = new FlagEditor(root, options.flagRules ?? flagRulesSchema.parse({}));
  const reader = new ModuleReader(options.compiler?.version);
  const warnings = new Warnings();
  const seen = new Set<string>();

  function readModule(name: unknown): CorpusModule {
    if (typeof name !== 'string') throw new UserError(`its entry in ${DESCRIPTION_FILE} is not a string`);
    const fault = seen.has(name) ? 'it is listed twice, and is used once' : faultInName(name);
    if (fault) throw new UserError(fault);
    seen.add(name);
    // A corpus that was extracted on Windows names its folders with backslashes.
    const stem = `${root}/${name.replaceAll('\\', '/')}`;
    const bitcode = `${stem}.bc`;
    const module: CorpusModule = { name, bitcode, bitcodeBytes: reader.bitcodeBytes(bitcode), flags: [] };
    if (description.has_thinlto) {
      module.thinltoIndex = `${stem}.thinlto.bc`;
      reader.checkIndex(module.thinltoIndex);
    }
    if (description.global_command_override?.length === 0 && !existsSync(`${stem}.cmd`)) {
      throw new UserError(
        `it has no .cmd file, and global_command_override in ${DESCRIPTION_FILE} is empty. Fill that in, as in ["-c", "-Oz"]`,
      );
    }
    const { flags, missingProfile } = editor.edit(override ?? reader.words(`${stem}.cmd`), module);
    warnings.checkCommand(name, flags, missingProfile);
    // A hot module was cut from what the optimizer left.
    module.flags = countsInstructions(flags) ? [...flags, '-disable-llvm-passes'] : flags;
    return module;
  }

  const modules: CorpusModule[] = [];
  const problems: ModuleProblem[] = [];
  let sliceEnd = 0;
  for (let done = 0; done < entries.length; done++) {
    if (performance.now() > sliceEnd) {
      options.report?.({ activity: 'Reading modules', done, total: entries.length });
      await setImmediate();
      options.signal?.throwIfAborted();
      sliceEnd = performance.now() + SLICE_MILLISECONDS;
    }
    const entry = entries[done];
    try {
      modules.push(readModule(entry));
    } catch (error) {
      const name = typeof entry === 'string' ? entry : JSON.stringify(entry);
      problems.push({ name: name.slice(0, CORPUS_LIMITS.nameLength), reason: messageOf(error) });
    }
  }
  return { root, hasThinlto: description.has_thinlto, modules, problems, warnings: warnings.list(), unknown };
}

/** Keeps the corpus's order, so that the order of a subset list changes nothing. */
function chooseEntries(
  listed: unknown[],
  subset: readonly string[] | undefined,
): { entries: unknown[]; unknown: string[] } {
  if (!subset) return { entries: listed, unknown: [] };
  const names = listed.filter((name) => typeof name === 'string');
  const { found, unknown } = matchNames(subset, names);
  const wanted = new Set(found);
  return { entries: names.filter((name) => wanted.has(name)), unknown };
}

/** An override may hold the driver's flags. It is turned into `-cc1` flags, so that all commands have one form. */
async function overrideOf(root: string, description: Description, compiler?: Compiler): Promise<string[] | undefined> {
  const override = description.global_command_override;
  if (!override?.length) return undefined;
  if (override[0] === '-cc1') return override;
  // Even asked only what it would do, the driver may run a program.
  requireConsent(risksInDriverCommands([override], `The corpus ${root}`));
  const clang = compiler ?? (await findCompiler());
  return cc1Flags(clang.path, override).catch((error: unknown) => {
    throw new UserError(
      `${messageOf(error)}. Correct global_command_override in ${path.join(root, DESCRIPTION_FILE)}.`,
    );
  });
}
