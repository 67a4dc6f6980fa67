import fc from 'fast-check';
import { expect, it } from 'vitest';
import { shellQuote } from '../../shared/shell-quote';
import { shellWords } from '../../shared/shell-words';

it('splits as a shell does and expands nothing', () => {
  expect(shellWords(String.raw`cc -DA=\"x\ y\" "-DB=\"\$HOME\n\"" '' a'b c'*.c`)).toEqual([
    'cc',
    '-DA="x y"',
    '-DB="$HOME\\n"',
    '',
    'ab c*.c',
  ]);
  expect(() => shellWords('cc "a')).toThrow(/unmatched "/);
});

it('undoes shellQuote', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), (words) => {
      expect(shellWords(shellQuote(words))).toEqual(words);
    }),
    { seed: 1 },
  );
});
