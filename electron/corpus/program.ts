import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Lto, ModuleProblem, ProgramListing, ProgramListings } from '../../shared/corpus';
import { messageOf, UserError } from '../../shared/errors';
import { type Link, type Linker, type LinkInput, type LinkRunOptions, runLink, staysInTree } from '../compiler/linker';
import { type Compiler, findCompiler, findTool } from '../compiler/toolchain';
import { requireConsent } from '../consent';
import { corpusRoot, faultInName } from './description';
import { flagName, PROFILE_FLAGS } from './flags';
import type { CorpusModule } from './module';
import { ModuleReader } from './module-reader';
import {
  type Compile,
  type Content,
  contentsOf,
  copyFileOf,
  LTO_COMMAND,
  modulesIn,
  programFile,
  programNames,
  readCompiles,
  readProgram,
  type RecordedInput,
  type RecordedLink,
} from './recording';
import { risksInCommands } from './risky-flags';
import { risksInLinks } from './risky-links';

const RECORD_AGAIN = 'Record a clean build again';

/** A module whose `flags` make its input to the link: bitcode under LTO. Its two folders are absolute. */
export type ProgramModule = CorpusModule & Omit<Compile, 'object'>;

/** An executable or a shared library of a recorded build, as plain data. */
export interface Program {
  name: string;
  kind: RecordedLink['kind'];
  /** `full` if any module is. */
  lto: Lto;
  linker: Linker;
  /** Names, in the order of the link. An archive's members count whether or not the linker takes them. */
  modules: string[];
  compiles: Record<string, ProgramModule>;
  /** The `text` of what the build itself linked. */
  recordedText: number;
  /** The link's working directory, and its output as the command had it. */
  directory: string;
  output: string;
  /** The corpus. */
  root: string;
  /** The linker's arguments, less those that say what to write. */
  args: string[];
  inputs: RecordedInput[];
  /** The inputs that are shared libraries of this corpus: the program's name, by the hash of its copy. */
  libraries: Record<string, string>;
  systemFiles: string[];
  llvmAr?: Link['llvmAr'];
}

/** The programs that can be linked again, and the cause and the next step for each of the others. Nothing is run. */
export async function scanPrograms(
  corpus: string,
  compiler?: Compiler,
): Promise<{ programs: Program[]; problems: ModuleProblem[] }> {
  const root = corpusRoot(corpus);
  const names = await programNames(root);
  const compiles = names.length > 0 ? await readCompiles(root) : new Map<string, Compile>();
  const reader = new ModuleReader(compiler?.version);
  const modules = new Map<string, ProgramModule>();
  const libraries = new Map<string, string>();

  function moduleNamed(name: string): ProgramModule {
    const module = modules.get(name) ?? readModule(root, name, compiles.get(name)!, reader);
    modules.set(name, module);
    return module;
  }

  async function read(name: string): Promise<Program> {
    const { link, output, ...record } = await readProgram(root, name);
    if ('refusal' in link) throw new UserError(link.refusal);
    const directory = path.resolve(root, record.directory);
    checkLink(root, directory, link, compiles);
    const { kind, linker, args, inputs, text: recordedText } = link;
    const own = modulesIn(inputs).map(moduleNamed);
    if (link.hash) libraries.set(link.hash, name);
    return {
      name,
      kind,
      lto: ltoOf(own, args),
      linker,
      recordedText,
      directory,
      output,
      root,
      args,
      inputs,
      libraries: {},
      systemFiles: link.systemFiles,
      modules: own.map((module) => module.name),
      compiles: Object.fromEntries(own.map((module) => [module.name, module])),
    };
  }

  const programs: Program[] = [];
  const problems: ModuleProblem[] = [];
  for (const name of names)
    await read(name).then(
      (program) => programs.push(program),
      (error) => problems.push({ name, reason: messageOf(error) }),
    );
  for (const program of programs) {
    for (const content of contentsOf(program.inputs)) {
      const library = 'copy' in content && libraries.get(content.copy);
      if (library && library !== program.name) program.libraries[content.copy] = library;
    }
  }
  return { programs, problems };
}

/** Every program of a corpus, ready to link: none if it was not recorded. Refuses one that cannot be linked, and asks for consent. */
export async function loadPrograms(corpus: string, compiler?: Compiler): Promise<Program[]> {
  const root = corpusRoot(corpus);
  const { programs, problems } = await scanPrograms(root, compiler);
  if (problems.length > 0) {
    throw new UserError(
      problems
        .map(
          ({ name, reason }) =>
            `The program ${name} cannot be linked again: ${reason}. To leave it out, delete ${programFile(root, name)}.`,
        )
        .join('\n'),
    );
  }
  const origin = `The corpus ${root}`;
  const commands = new Set(programs.flatMap(({ compiles }) => Object.values(compiles).map(({ flags }) => flags)));
  requireConsent([...risksInCommands(commands, origin), ...(await risksInLinks(programs, origin))]);
  for (const program of programs) {
    if (program.linker.kind === 'gnu' && program.lto !== 'none')
      program.llvmAr = await findTool(compiler ?? (await findCompiler()), 'llvm-ar');
  }
  return programs;
}

/**
 * Links a program as its build did, from the given objects. `linkerArgs` follow the recorded ones; any path in them must be
 * absolute. Throws a `UserError` that names the program if the linker fails, and otherwise gives what the linker printed.
 */
export async function linkProgram(
  program: Program,
  objectOf: (module: string) => string,
  output: string,
  options: LinkRunOptions & LinkChanges,
): Promise<{ stdout: string; stderr: string }> {
  const { linkerArgs, libraryOf, ...runOptions } = options;
  return runLink(linkOf(program, objectOf, { linkerArgs, libraryOf }), output, runOptions).catch((error: unknown) => {
    throw error instanceof UserError
      ? new UserError(`The program ${program.name} did not link: ${error.message}`)
      : error;
  });
}

export interface LinkChanges {
  linkerArgs?: readonly string[];
  /**
   * The new file of one of the program's `libraries`. A program exports the symbols that its libraries name, so its size
   * follows theirs. Without it, a library is as it was recorded.
   */
  libraryOf?: (name: string) => string | undefined;
}

/** The link as plain data, for `runLink` in another thread. */
export function linkOf(
  program: Program,
  objectOf: (module: string) => string,
  { linkerArgs = [], libraryOf }: LinkChanges = {},
): Link {
  const { root, libraries, linker, directory, llvmAr } = program;
  const fileOf = (content: Content): string => {
    if ('module' in content) return objectOf(content.module);
    return (content.copy in libraries && libraryOf?.(libraries[content.copy])) || copyFileOf(root, content.copy);
  };
  const inputs = program.inputs.map((input): LinkInput =>
    'members' in input
      ? { place: input.place, members: input.members.map(({ name, content }) => ({ name, file: fileOf(content) })) }
      : { place: input.place, file: fileOf(input.content) },
  );
  return { linker, directory, llvmAr, args: [...program.args, ...linkerArgs], inputs };
}

export async function listPrograms(corpus: string, compiler?: Compiler): Promise<ProgramListings> {
  const { programs, problems } = await scanPrograms(corpus, compiler);
  return { programs: programs.map(listingOf), programProblems: problems };
}

function listingOf({
  name,
  kind,
  lto,
  linker,
  modules,
  recordedText,
  directory,
  output,
  inputs,
}: Program): ProgramListing {
  const copiedInputs = inputs.flatMap((input) => {
    const file = path.basename(input.place);
    if ('content' in input) return 'copy' in input.content ? file : [];
    return input.members.flatMap((member) => ('copy' in member.content ? `${file}(${member.name})` : []));
  });
  return {
    name,
    kind,
    lto,
    linker: linker.kind,
    modules,
    text: recordedText,
    output: path.resolve(directory, output),
    copiedInputs,
  };
}

function checkLink(
  root: string,
  directory: string,
  { linker, inputs, systemFiles }: RecordedLink,
  compiles: Map<string, Compile>,
): void {
  if (!inputs.every(({ place }) => staysInTree(directory, place)))
    throw new UserError(`an input's name leads outside the link. ${RECORD_AGAIN}`);
  for (const content of contentsOf(inputs)) {
    if ('copy' in content) {
      if (!existsSync(copyFileOf(root, content.copy)))
        throw new UserError(`${copyFileOf(root, content.copy)} is missing. ${RECORD_AGAIN}`);
    } else if (compiles.get(content.module)?.object !== content.object) {
      throw new UserError(
        `its module ${content.module} has changed since it was linked. Build the program again while recording`,
      );
    }
  }
  const missing = [linker.path, ...systemFiles].find((file) => !existsSync(file));
  if (missing)
    throw new UserError(
      `it needs ${missing}, which this machine lacks. Install that, or record the build on this machine`,
    );
}

function readModule(
  root: string,
  name: string,
  { object: _, ...compile }: Compile,
  reader: ModuleReader,
): ProgramModule {
  try {
    const fault = faultInName(name);
    if (fault) throw new UserError(fault);
    const stem = path.join(root, name);
    const flags = reader.words(stem + (compile.lto === 'none' ? '.cmd' : LTO_COMMAND)).map((word) => {
      const flag = flagName(word);
      return PROFILE_FLAGS.has(flag) ? `${flag}=${path.resolve(root, word.slice(flag.length + 1))}` : word;
    });
    return {
      ...compile,
      name,
      flags,
      bitcode: `${stem}.bc`,
      bitcodeBytes: reader.bitcodeBytes(`${stem}.bc`),
      directory: path.resolve(root, compile.directory),
      buildFolder: path.resolve(root, compile.buildFolder),
    };
  } catch (error) {
    throw new UserError(`its module ${name} cannot be used, since ${messageOf(error)}. ${RECORD_AGAIN}`);
  }
}

/** A fat object holds machine code too, which a link takes unless it is told otherwise. */
function ltoOf(modules: ProgramModule[], args: string[]): Lto {
  const takesFat = args.includes('--fat-lto-objects') || args.includes('-plugin');
  const kinds = modules.filter(({ flags }) => takesFat || !flags.includes('-ffat-lto-objects')).map(({ lto }) => lto);
  return (['full', 'thin'] as const).find((kind) => kinds.includes(kind)) ?? 'none';
}
