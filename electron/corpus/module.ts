/** One usable module of a corpus, as plain data. */
export interface CorpusModule {
  name: string;
  /** An absolute path. */
  bitcode: string;
  bitcodeBytes: number;
  /** The absolute path of a ThinLTO module's index. */
  thinltoIndex?: string;
  /** clang's arguments after the flag rules, ThinLTO flags included, up to `-x ir BITCODE -o OUT`. */
  flags: string[];
}
