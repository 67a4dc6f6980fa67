import * as z from 'zod';
import type { ProgramListings } from './corpus';
import type { LauncherSetup } from './policy-listing';
import { cmakeList, makeValue } from './recipe-words';
import { shellQuote } from './shell-quote';

export const BUILD_SYSTEMS = ['cmake', 'meson', 'make', 'script'] as const;
export type BuildSystem = (typeof BUILD_SYSTEMS)[number];

export const RECORDED_BUILD_FOLDER = 'build-recorded';

export const recordRequestSchema = z.object({
  /** The project's top folder. The commands run there. */
  folder: z.string().trim().min(1),
  /** By default, the one whose file the folder holds. */
  system: z.enum(BUILD_SYSTEMS).optional(),
  /** More arguments for the build system, or the command of a script. */
  args: z.array(z.string()).default([]),
  /** Builds at -Oz, as the commands for using a policy do. */
  forSize: z.boolean().default(true),
  /** By default a folder in the project. */
  out: z.string().trim().min(1).optional(),
});
export type RecordRequest = z.infer<typeof recordRequestSchema>;

/** A request with its defaults filled in. */
export interface RecordRecipe {
  folder: string;
  system: BuildSystem;
  corpus: string;
  /** The words of each, in the lines that they are shown on. */
  commands: string[][][];
}

export interface RecordReport extends ProgramListings {
  root: string;
  modules: number;
  /** What the launcher said that it left out. */
  notes: string[];
}

/** The commands of a clean build that records into `corpus`. */
export function recordCommands(
  { system, args, forSize }: Required<Pick<RecordRequest, 'system' | 'args' | 'forSize'>>,
  corpus: string,
  { whittle, clang, clangxx }: LauncherSetup,
  jobs: number,
): RecordRecipe['commands'] {
  const launcher = [...whittle, 'cc', '--record', corpus, '--'];
  const build = RECORDED_BUILD_FOLDER;
  const compilers = (quote: (words: string[]) => string): string[][] => [
    [`CC=${quote([...launcher, clang])}`],
    [`CXX=${quote([...launcher, clangxx])}`],
  ];
  const ifSmall = (...words: string[]): string[] => (forSize ? words : []);
  const levels = ifSmall('CFLAGS=-Oz', 'CXXFLAGS=-Oz');
  const commands: Record<BuildSystem, RecordRecipe['commands']> = {
    cmake: [
      [
        ['cmake', '-B', build, ...ifSmall('-DCMAKE_BUILD_TYPE=MinSizeRel')],
        ...Object.entries({ C: clang, CXX: clangxx }).flatMap(([language, compiler]) => [
          [`-DCMAKE_${language}_COMPILER=${compiler}`, ...ifSmall(`-DCMAKE_${language}_FLAGS_MINSIZEREL=-Oz -DNDEBUG`)],
          [`-DCMAKE_${language}_COMPILER_LAUNCHER=${cmakeList(launcher)}`],
          [`-DCMAKE_${language}_LINKER_LAUNCHER=${cmakeList(launcher)}`],
        ]),
        args,
      ],
      [['cmake', '--build', build, '--clean-first', '--parallel', String(jobs)]],
    ],
    meson: [
      [
        ['env', ...levels],
        ...compilers(shellQuote),
        ['meson', 'setup', build, ...ifSmall('--buildtype=plain'), ...args],
      ],
      [['meson', 'compile', '-C', build, '--clean']],
      [['meson', 'compile', '-C', build]],
    ],
    make: [[['make', '--always-make', `-j${jobs}`, ...levels], ...compilers(makeValue), args]],
    script: [[['env', ...levels], ...compilers(shellQuote), args.length > 0 ? args : ['./build.sh']]],
  };
  return commands[system].map((lines) => lines.filter((line) => line.length > 0));
}
