import path from 'node:path';

/** clang-cl's options that matter to the launcher, each with the usual driver's word for it. */
const MEANINGS: [RegExp, string][] = [
  [/^[-/]O(?!b\d$)\w*?[12xst]\w*$/, '-O2'],
  [/^[-/]Od$/, '-O0'],
  [/^[-/]c$/, '-c'],
  [/^[-/](E|EP|P|Zs)$/, '-E'],
  [/^[-/]F[oe]:?(.+)/s, '-o$1'],
  [/^[-/]showIncludes.*/, '-MD'],
  [/^[-/]Z[7i]$/, '-gcodeview'],
  [/^[-/]T[cp](.+)/s, '$1'],
  [/^[-/]clang:(.+)/s, '$1'],
  // These would be taken for the usual driver's options of the same names.
  [/^-(MT|MD|MP)$/, '/$1'],
];

export function isClMode(compiler: string, words: readonly string[]): boolean {
  return (
    [compiler, words[0] ?? ''].some((word) => path.basename(word).startsWith('clang-cl')) ||
    words.includes('--driver-mode=cl')
  );
}

/** Only for reading: the compiler gets the originals. */
export function inUsualWords(words: readonly string[]): string[] {
  return words.map((word) => {
    const meaning = MEANINGS.find(([pattern]) => pattern.test(word));
    return meaning ? word.replace(...meaning) : word;
  });
}
