import { expect, test } from 'vitest';
import { folded } from '../../../renderer/inspect/folding';
import { briefName, shortName } from '../../../renderer/inspect/short-name';
import { tilesOf, treeOf } from '../../../renderer/inspect/treemap-layout';

test.each([
  ['ZSTD_compress', 'ZSTD_compress'],
  ['leveldb::Status::ToString[abi:cxx11]() const', 'leveldb::Status::ToString() const'],
  ['void std::vector<int, std::allocator<int>>::insert<int const&>(int const&)', 'std::vector<…>::insert<…>(…)'],
  ['std::ostream& std::operator<<<std::char_traits<char>>(std::ostream&, char const*)', 'std::operator<<<…>(…)'],
  [
    'leveldb::(anonymous namespace)::Less::operator()(int, int) const',
    'leveldb::{anonymous}::Less::operator()(…) const',
  ],
  ['std::__cxx11::list<int>::iterator::operator->() const', 'std::list<…>::iterator::operator->() const'],
  ['operator new(unsigned long)', 'operator new(…)'],
])('%s is shortened', (name, short) => expect(shortName(name)).toBe(short));

test('a brief name keeps the class', () => expect(briefName('a::b::Table<c::D>::get(e::F)')).toBe('Table<…>::get(…)'));

test('equal lines far from a change fold into their count', () => {
  const rows = Array.from({ length: 30 }, (_, index) => ({ before: String(index), changed: index === 10 }));
  expect(folded(rows)).toEqual([6, ...rows.slice(6, 15), 15]);
});

test("a treemap's areas follow the change, whichever its sign, and a folder tells wins from losses", () => {
  const tree = treeOf([
    { label: 'src/db/a.o', baseline: 1000, policy: 400 },
    { label: 'src/db/b.o', baseline: 100, policy: 300 },
    { label: 'same.o', baseline: 5000, policy: 5000 },
    { label: 'c.o', baseline: 900, policy: 700 },
  ]);
  const tiles = tilesOf(tree, 1000, 1000);
  expect(tiles.map(({ branch: { name, won, lost } }) => [name, won, lost])).toEqual([
    ['src/db', 600, 200],
    ['a.o', 600, 0],
    ['b.o', 0, 200],
    ['c.o', 200, 0],
  ]);
  const [folder, a, b, c] = tiles.map(({ box }) => box.width * box.height);
  expect(a / b).toBeCloseTo(3, 1);
  expect(folder / c).toBeCloseTo(4, 1);
});

test('30,000 modules make no more tiles than can be seen', () => {
  const rows = Array.from({ length: 30_000 }, (_, index) => ({
    label: `part${index % 300}/${index}.o`,
    baseline: 100,
    policy: 90,
  }));
  expect(tilesOf(treeOf(rows), 800, 600)).toHaveLength(300);
});
