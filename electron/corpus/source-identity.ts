import path from 'node:path';
import { contentHash, hash } from '../file-identity';
import { sourceFileName } from './bitcode-records';
import type { CorpusModule } from './module';

/**
 * Equal for modules that were compiled from one source, as in the configurations of a build or in its static and shared
 * library. Builds name a source by different paths, so only its folder and its file name count. Taking two sources for
 * one is harmless: they share a split.
 */
export function sourceOf({ bitcode }: CorpusModule): string {
  const name = path.posix.normalize(sourceFileName(bitcode)?.replaceAll('\\', '/') ?? '-');
  const tail = name
    .split('/')
    .filter((part) => part !== '..')
    .slice(-2)
    .join('/');
  return (['-', '.', '<stdin>'].includes(name) ? contentHash(bitcode) : hash(tail)).slice(0, 12);
}
