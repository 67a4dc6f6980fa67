/** What a linker keeps, drops or folds as one: a section, a mergeable string or constant, or the common part of unwind records. */
export interface LinkSection {
  /** The section of the executable that it goes into. */
  output: string;
  /** Its part of `text`, and so 0 for writable data. */
  bytes: number;
  alignment: number;
  /** The unwind records that go wherever it goes, with their entries in the executable's index. */
  unwindBytes: number;
  /** Only the first object that has a group gives its sections, and they live or die together. */
  group?: string;
  /** Whether it stays when nothing uses it. */
  retained: boolean;
  /** Of its contents and relocations, less their targets. Absent when it is never folded. */
  digest?: string;
  /** What it refers to, in order: an index into `sections`, or the complement of one into `symbols`. */
  uses: number[];
}

/** A name that is resolved across objects. */
export interface LinkSymbol {
  name: string;
  /** An index into `sections`; -1 when the object does not define it. */
  section: number;
  offset: number;
  weak: boolean;
  /** Whether the object may compare its address. Such data is never folded. */
  significant: boolean;
}

export interface LinkGraph {
  sections: LinkSection[];
  symbols: LinkSymbol[];
}
