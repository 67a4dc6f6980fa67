import type { ModuleProblem, OptLevel } from '../../../shared/corpus';
import type { Compiler } from '../../compiler/toolchain';

/** A file that may become a module. */
export interface Candidate {
  name: string;
  /** Writes `STEM.bc`, or throws a `UserError` with the reason to skip the file. */
  writeBitcode: (stem: string, warn: (message: string) => void) => Promise<MadeModule>;
}

export interface MadeModule {
  flags: string[];
  /** The ThinLTO index to copy in. */
  thinltoIndex?: string;
}

/** What one input holds. */
export interface Found {
  candidates: Candidate[];
  skipped: ModuleProblem[];
}

export interface ExtractSettings {
  compiler: Compiler;
  signal: AbortSignal;
  /** For sources. The build's own level when absent. */
  optLevel?: OptLevel;
  /** Driver flags added to each recompile, and to the command of bitcode that has none. */
  extraFlags: readonly string[];
}
