import type { LinkGraph } from './link-graph';

export interface FunctionSize {
  /** Its code and its own tables. */
  bytes: number;
  /** Its unwind record, which is kept or dropped with it. */
  unwindBytes: number;
  /** Whether the linker keeps one copy of it, however many objects define it. */
  shared: boolean;
}

/** A section that the linker appends to the others of its name. */
export interface OwnSection {
  name: string;
  bytes: number;
  alignment: number;
}

/** All that Whittle needs of an object file, as plain data. */
export interface ObjectSummary {
  /** The `text` column of `llvm-size`. */
  text: number;
  /** Defined functions, by their name in the IR. */
  functions: Map<string, FunctionSize>;
  /** The part of `text` that every object adds to a link. */
  own: OwnSection[];
  /** The part of `text` that is linked once per key: comdat groups with their unwind records, mergeable strings and constants. */
  shared: Map<string, number>;
  /** What tells the unused and the identical sections of a link. Only an ELF object has it. */
  graph?: LinkGraph;
}
