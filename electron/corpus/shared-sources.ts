import path from 'node:path';
import { contentHash } from '../file-identity';
import { definedFunctions, sourceFileName } from './bitcode-records';
import type { CorpusModule } from './module';

/** Unrelated sources have these in common. */
const UNTELLING = /^(main$|__cxx_global_|_GLOBAL__)/;

function fileNameOf({ bitcode }: CorpusModule): string {
  return path.win32.basename(sourceFileName(bitcode) ?? '');
}

/**
 * A module of each list that comes from one source, whatever its folder, flags or version. A file's name alone says little,
 * since most projects have a main.c, so most of the functions must have the same names too.
 */
export function findSharedSource<Module extends CorpusModule>(
  ours: readonly Module[],
  theirs: readonly Module[],
): [Module, Module] | undefined {
  const byName = new Map<string, Module[]>();
  for (const module of theirs) {
    const name = fileNameOf(module);
    if (!byName.get(name)?.push(module)) byName.set(name, [module]);
  }
  const known = new Map<Module, Set<string>>();
  const functionsOf = (module: Module): Set<string> => {
    if (!known.has(module))
      known.set(module, new Set(definedFunctions(module.bitcode).filter((name) => !UNTELLING.test(name))));
    return known.get(module)!;
  };
  const isSame = (a: Module, b: Module): boolean => {
    const [first, second] = [functionsOf(a), functionsOf(b)];
    if (first.size + second.size === 0) return contentHash(a.bitcode) === contentHash(b.bitcode);
    return 2 * [...first].filter((name) => second.has(name)).length > Math.max(first.size, second.size);
  };
  for (const module of ours) {
    const twin = byName.get(fileNameOf(module))?.find((other) => isSame(module, other));
    if (twin) return [module, twin];
  }
  return undefined;
}
