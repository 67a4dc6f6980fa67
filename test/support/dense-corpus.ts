import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { tempFolder } from './temp';
import { corpusOf, TINY_FLAGS } from './tiny-corpus';

function source(variant: number): string {
  const calls = 'x = help(x); '.repeat(50);
  const callers = Array.from({ length: 50 }, (_, index) => `int use${variant}_${index}(int x) { ${calls} return x; }`);
  return ['int sink(int); int help(int x) { return sink(sink(x) * x) * x; }', ...callers].join('\n');
}

/** Four modules of 2,500 calls and little else, so that clang does little between two decisions. */
export function denseCorpus(): Promise<string> {
  return corpusOf(source, TINY_FLAGS);
}

/** The same corpus under as many paths. */
export function copiesOf(corpus: string, count: number): string[] {
  return Array.from({ length: count }, () => {
    const link = path.join(tempFolder(), 'copy');
    symlinkSync(corpus, link);
    return link;
  });
}
