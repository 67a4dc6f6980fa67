import path from 'node:path';
import { keyOf } from '../../shared/inspection';
import type { CorpusChoice } from '../../shared/run-config';
import { matchNames } from '../../shared/subset-list';
import type { Compiler } from '../compiler/toolchain';
import { loadPrograms, type Program, type ProgramModule } from '../corpus/program';

/** `id` is that of the same module in a run. */
export type BuildModule = ProgramModule & { corpus: number; id: string };

export interface BuildProgram {
  /** Unique among the corpora. */
  name: string;
  corpus: number;
  recorded: Program;
  modules: BuildModule[];
  /** Those of its modules that the command of its link compiled. */
  compiledInLink: BuildModule[];
  libraries: BuildProgram[];
}

/** The programs of the chosen corpora that hold a chosen module, and the libraries that they use. Each is whole. */
export async function loadBuild(corpora: readonly CorpusChoice[], compiler: Compiler): Promise<BuildProgram[]> {
  const builds = corpora.map(async ({ path: folder, subset }, corpus) => {
    const recordings = await loadPrograms(folder, compiler);
    const modules = new Map(
      recordings
        .flatMap(({ compiles }) => Object.values(compiles))
        .map((module) => [module.name, { ...module, corpus, id: keyOf({ corpus, name: module.name }) }]),
    );
    const programs = new Map<string, BuildProgram>();
    function add(recorded: Program): BuildProgram {
      const known = programs.get(recorded.name);
      if (known) return known;
      const own = recorded.modules.map((name) => modules.get(name)!);
      const libraries = Object.values(recorded.libraries);
      const program = {
        name: corpora.length > 1 ? path.join(folder, recorded.name) : recorded.name,
        corpus,
        recorded,
        modules: own,
        compiledInLink: own.filter(
          ({ directory, output }) => directory === recorded.directory && output === recorded.output,
        ),
        libraries: [] as BuildProgram[],
      };
      programs.set(recorded.name, program);
      program.libraries = recordings.filter(({ name }) => libraries.includes(name)).map(add);
      return program;
    }
    const chosen = subset && new Set(matchNames(subset, [...modules.keys()]).found);
    recordings.filter((program) => program.modules.some((name) => chosen?.has(name) ?? true)).forEach(add);
    return recordings.flatMap(({ name }) => programs.get(name) ?? []);
  });
  return (await Promise.all(builds)).flat();
}

/** The launcher compiles any other module the plain way, since its code is made in the linker. */
export function takesPolicy({ lto }: ProgramModule): boolean {
  return lto === 'none';
}

/** Each once. */
export function modulesTakingPolicy(programs: readonly BuildProgram[]): BuildModule[] {
  return [...new Set(programs.flatMap(({ modules }) => modules.filter(takesPolicy)))];
}
