import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Lto } from '../../../shared/corpus';

/** A call that is left as it is, whatever its callee's attributes say. */
export interface KeptCall {
  callee: string;
  /** The function of the program that the call ends up in. */
  caller: string;
  /** As LLVM's remarks give it: `name:line:column`, with ` @ ` and another for each function that it was inlined into. */
  site: string;
}

/** All that a plan changes in one compile or link. */
export interface Tuning {
  /** Words of `OPTIONS`. */
  options: string[];
  /** A function's name, and a value of `ATTRIBUTES`. */
  attributes: [name: string, attribute: string][];
  keptCalls: KeptCall[];
}

export interface PlannedModule {
  /** As the corpus calls it. */
  name: string;
  /** The end of its source's path, by which another build of the project knows it. */
  source: string;
  lto: Lto;
  tuning: Tuning;
}

export interface PlannedProgram {
  name: string;
  lto: Lto;
  linker: 'lld' | 'gnu';
  tuning: Tuning;
}

/** What a search found for the programs of one build. Unlike a network, it holds decisions, and no way to make new ones. */
export interface Plan {
  /** The version of the clang that it was made with. */
  compiler: string;
  modules: PlannedModule[];
  programs: PlannedProgram[];
}

/**
 * A cost only sways the inliner, which still checks that a call may be inlined. `alwaysinline` and a replayed "yes" would
 * skip those checks, and could miscompile a source that has changed since.
 */
export const ATTRIBUTES = {
  always: 'function-inline-cost=-100000',
  never: 'function-inline-cost=100000',
  framePointer: 'frame-pointer=all',
  noJumpTables: 'no-jump-tables=true',
} as const;

export const UNTUNED: Tuning = { options: [], attributes: [], keptCalls: [] };

export const PLAN_FILE = 'plan.json';

export function isPlanFolder(folder: string): boolean {
  return existsSync(path.join(folder, PLAN_FILE));
}

export function decisionCount({ options, attributes, keptCalls }: Tuning): number {
  return options.length + attributes.length + keptCalls.length;
}
