import type { FlagRules } from './flag-rules';

const MEBIBYTE = 2 ** 20;

/** Input past these is refused. docs/reliability.md states them. */
export const CORPUS_LIMITS = {
  modules: 1_000_000,
  nameLength: 1024,
  commandBytes: MEBIBYTE,
  /** A corpus description, a subset list, a compilation database or a linker parameter file. */
  listBytes: 256 * MEBIBYTE,
};

/** A library of the catalogue, or a project of the suite. */
export type SampleName = string;

export const SUITE_SPLITS = ['train', 'validation', 'test'] as const;
export type SuiteSplit = (typeof SUITE_SPLITS)[number];

export interface SuiteProject {
  name: SampleName;
  title: string;
  version: string;
  licence: string;
  language: 'C' | 'C++';
  split: SuiteSplit;
  style: string;
  /** Without it, the project is built for this machine. */
  target?: string;
}

export const OPT_LEVELS = ['Oz', 'Os', 'O1', 'O2', 'O3'] as const;
export type OptLevel = (typeof OPT_LEVELS)[number];

/** A module that cannot be used, or a file that did not become one. */
export interface ModuleProblem {
  name: string;
  reason: string;
}

/** Something that would waste a run, and the modules that it concerns. */
export interface CorpusWarning {
  message: string;
  modules: string[];
}

export const NOT_OPTIMIZING =
  'Built at -O0: the bitcode is marked optnone or noinline, and is never inlined. Extract it again at -Oz or -Os.';

export type Lto = 'none' | 'thin' | 'full';

export const LTO_TITLES: Record<Lto, string> = { none: 'no LTO', thin: 'ThinLTO', full: 'full LTO' };
export const LINKER_TITLES = { lld: 'lld', gnu: 'GNU ld' };
export const KIND_TITLES = { executable: 'Executable', shared: 'Shared library' };

/** An executable or a shared library of a recorded build. */
export interface ProgramListing {
  name: string;
  kind: 'executable' | 'shared';
  lto: Lto;
  linker: 'lld' | 'gnu';
  modules: string[];
  /** Its size as the build linked it. */
  text: number;
  /** Where the build wrote it. */
  output: string;
  /** The inputs that are not modules, and so stay as they are. */
  copiedInputs: string[];
}

/** Both are empty for a corpus that was not recorded. */
export interface ProgramListings {
  programs: ProgramListing[];
  /** The programs that cannot be linked again. */
  programProblems: ModuleProblem[];
}

/** What the window knows of a corpus: a column per field, and no commands. */
export interface CorpusListing extends ProgramListings {
  root: string;
  hasThinlto: boolean;
  flagRules: FlagRules;
  names: string[];
  bitcodeBytes: number[];
  /** The first module's flags, to show what the rules do. */
  exampleFlags: string[];
  problems: ModuleProblem[];
  warnings: CorpusWarning[];
}

export interface ExtractionReport {
  root: string;
  modules: number;
  skipped: ModuleProblem[];
  warnings: CorpusWarning[];
}

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
