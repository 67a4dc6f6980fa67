import { withoutFlags } from '../corpus/flags';
import type { CorpusModule } from '../corpus/module';

/** Above this much bitcode, clang's start is a small part of a compile. */
const MAX_BITCODE_BYTES = 150_000;
/** Under `-disable-free`, clang's memory grows with each module of a batch. */
const MAX_BATCH = 8;

/** The command that compiles a module along with others, or undefined if it needs a clang of its own. */
export function sharedFlags({ flags, bitcodeBytes, thinltoIndex }: CorpusModule): string[] | undefined {
  const isSmallObject = flags[0] === '-cc1' && flags.includes('-emit-obj') && bitcodeBytes <= MAX_BITCODE_BYTES;
  // A sanitizer writes the input's path into the object.
  if (!isSmallObject || thinltoIndex || flags.some((flag) => flag.startsWith('-fsanitize='))) return undefined;
  return withoutFlags(flags, (flag) => flag === '-main-file-name');
}

/** Groups the modules that one clang can compile in turn. A batch is kept small enough for `cores` to end together. */
export function intoBatches<Module extends CorpusModule>(modules: readonly Module[], cores: number): Module[][] {
  const size = Math.min(MAX_BATCH, modules.length / cores);
  const batches: Module[][] = [];
  const open = new Map<string, Module[]>();
  for (const module of modules.toSorted((a, b) => b.bitcodeBytes - a.bitcodeBytes)) {
    const command = sharedFlags(module)?.join('\0');
    const batch = command === undefined ? undefined : open.get(command);
    if (batch && batch.length + 1 <= size) {
      batch.push(module);
    } else {
      batches.push([module]);
      if (command !== undefined) open.set(command, batches[batches.length - 1]);
    }
  }
  return batches;
}
