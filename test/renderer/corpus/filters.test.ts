import { expect, it } from 'vitest';
import { applyFilters, type Filters, foldersOf, NO_FILTERS } from '../../../renderer/corpus/filters';
import { formatRules, parseRules } from '../../../renderer/corpus/flag-rules-text';

const NAMES = ['db/log.cc.o', 'db/log_test.cc.o', 'db/impl/Table.cc.o', 'dbx/main.c.o'];
const ROWS = NAMES.map((name, index) => ({ name, bytes: 1100 * (index + 1) }));

it.each<[Partial<Filters>, number[]]>([
  [{ folder: 'db/' }, [0, 1, 2]],
  [{ pattern: 'table' }, [2]],
  [{ pattern: 'db/*' }, [0, 1]],
  [{ pattern: '*.{c,cpp}.o' }, [3]],
  [{ pattern: '!*test*' }, [0, 2, 3]],
  [{ pattern: '*imp*' }, [2]],
  [{ pattern: '!*imp*' }, [0, 1, 3]],
  [{ pattern: '!d?' }, [3]],
  [{ pattern: '*l*/' }, [2]],
  [{ pattern: 'db/*/' }, [2]],
  [{ pattern: '^db/.*g\\.', syntax: 'regex' }, [0]],
  [{ leastKilobytes: 2.2, mostKilobytes: 3.3 }, [1, 2]],
])('filters by %j', (filters, expected) => {
  expect(applyFilters(ROWS, { ...NO_FILTERS, ...filters })).toEqual(expected.map((index) => ROWS[index]));
});

it('draws a share by its seed, and a larger share holds a smaller one', () => {
  const rows = Array.from({ length: 1000 }, (_, index) => ({ name: `${index}.o`, bytes: 1 }));
  const draw = (percent: number, seed: number) => applyFilters(rows, { ...NO_FILTERS, percent, seed });
  expect(draw(10, 1)).toHaveLength(100);
  expect(draw(30, 1)).toEqual(expect.arrayContaining(draw(10, 1)));
  expect(draw(10, 2).filter((row) => draw(10, 1).includes(row)).length).toBeLessThan(25);
});

it('lists folders, and stops at a depth that would give too many', () => {
  expect(foldersOf(NAMES)).toEqual([
    ['db/', 3],
    ['db/impl/', 1],
    ['dbx/', 1],
  ]);
  expect(foldersOf(Array.from({ length: 1000 }, (_, index) => `top/${index % 2}/${index}/a.o`))).toEqual([
    ['top/0/', 500],
    ['top/1/', 500],
  ]);
});

it('reads flag rules in both forms, and writes them back', () => {
  const rules = parseRules({
    add: '-mllvm -a=1\r\n-b',
    delete: ' -g ',
    replace: '-target-cpu znver3\n"-fprofile-sample-use=my dir/a=b"',
  });
  expect(rules).toEqual({
    add: ['-mllvm', '-a=1', '-b'],
    delete: ['-g'],
    replace: { '-target-cpu': 'znver3', '-fprofile-sample-use': 'my dir/a=b' },
  });
  expect(parseRules(formatRules(rules))).toEqual(rules);
  expect(() => parseRules({ add: '', delete: '', replace: '-std' })).toThrow(/new value of -std/);
});
