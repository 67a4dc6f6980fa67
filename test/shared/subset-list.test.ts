import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatSubsetList, matchNames, parseSubsetList } from '../../shared/subset-list';

const NAMES = ['db/a.cc.o', 'util/é b.cc.o'];

it.each([
  ['lines', 'db/a.cc.o\nutil/é b.cc.o'],
  [
    'CRLF, blank lines, padding, a comment and a repeat',
    '# picked by size\r\n\r\n db/a.cc.o \r\nutil/é b.cc.o\r\ndb/a.cc.o\r\n',
  ],
  ['CR', 'db/a.cc.o\rutil/é b.cc.o\r'],
  ['a title', 'Hot modules\ndb/a.cc.o\nutil/é b.cc.o'],
  ['one line', 'db/a.cc.o, util/é b.cc.o'],
  ['a table', 'Bytes,Module\n"1,200","db/a.cc.o"\n30,util/é b.cc.o\n,\n'],
  ['a titled table with semicolons', 'sep=;\nMy subset, May;\n;\nNAME;share\ndb/a.cc.o;0,5\nutil/é b.cc.o;1,5'],
  ['a table with no header', '1\tdb/a.cc.o\ttrain\n2\tutil/é b.cc.o\ttest'],
  ['a note that names a module', 'File,Note\ndb/a.cc.o,util/c.cc.o\nutil/é b.cc.o,like db/d.cc.o'],
  ['notes under an unknown header', 'Comment,Unit\nutil/c.cc.o,db/a.cc.o\ndb/d.cc.o,util/é b.cc.o'],
  ['notes and no header', 'db/a.cc.o,util/c.cc.o\nutil/é b.cc.o,hot'],
  ['labels beside the modules', 'Name,Module\nfirst,db/a.cc.o\nsecond,util/é b.cc.o'],
  ['short names beside the modules', 'Name,Module\na.cc.o,db/a.cc.o\nb.cc.o,util/é b.cc.o'],
  ['components that are called modules', 'Module,File\ndb,db/a.cc.o\nutil,util/é b.cc.o'],
  ['a title that is a header word', 'Modules\nBytes;Unit\n1,5;db/a.cc.o\n2,5;util/é b.cc.o'],
  ['a title with a comma', 'Modules, May\ndb/a.cc.o;0,5\nutil/é b.cc.o;1,5'],
  ['a Markdown table', '| Module | Bytes |\n|---|--:|\n| db/a.cc.o | 1,200 |\n| util/é b.cc.o | 30 |'],
  ['JSON', JSON.stringify(NAMES)],
  ['a corpus description', JSON.stringify({ modules: NAMES, has_thinlto: false })],
])('reads %s', (_, text) => {
  expect(parseSubsetList(text, 'list')).toEqual(NAMES);
});

const MARKS = [',', ';', '|', '\t'];

it.each(MARKS.flatMap((separator) => MARKS.filter((mark) => mark !== separator).map((mark) => [separator, mark])))(
  'reads cells between %j though notes hold %j',
  (separator, mark) => {
    const note = ['small', ' hot', ' cold'].join(mark);
    const read = (...rows: string[][]) => parseSubsetList(rows.map((row) => row.join(separator)).join('\r\n'), 'list');
    for (const top of [[], [['module', 'note']], [['Picked in May'], [], ['FILE', 'Note']]]) {
      expect(read(...top, [NAMES[0], note], [NAMES[1], 'other'])).toEqual(NAMES);
      expect(read(...top, [NAMES[0], note], [NAMES[1], note])).toEqual(NAMES);
      expect(read(...top, [NAMES[0], note], [NAMES[1]])).toEqual(NAMES);
    }
    expect(read(['Note', 'Module'], [note, 'main'], [note, 'log'])).toEqual(['main', 'log']);
  },
);

it('reads names with no extension by their header', () => {
  expect(parseSubsetList('Name,Module\nfirst,main\nsecond,log', 'list')).toEqual(['main', 'log']);
  expect(parseSubsetList('File,Note\nmain,x.o\nlog,y.o', 'list')).toEqual(['main', 'log']);
});

it.each([
  ['Name,Path\na.o,db/a.o', /columns "Name" and "Path".*Module/],
  ['a.o,b.o\nc.o,d.o', /columns 1 and 2/],
  ['a.o, b.o,\nc.o', /columns 1 and 2/],
  ['Modules\na.o,b.o', /columns "Modules" and 2/],
  ['d\0b\0', /not UTF-8/],
  ['\n# nothing\n', /names no modules/],
  ['a.o\n"b.o\nc.o', /unmatched quote in row 2/],
  ['["a.o",', /cannot be read as JSON/],
  ['{"names": []}', /neither an array/],
])('refuses %j', (text, message) => {
  expect(() => parseSubsetList(text, 'list')).toThrow(message);
});

it('matches other spellings, unless they fit two modules', () => {
  const wanted = ['DB\\A.cc.o', './util/e\u0301 b.cc.o.bc', 'X.o', 'x.O', 'gone.o'];
  expect(matchNames(wanted, [...NAMES, 'x.o', 'X.o'])).toEqual({
    found: [...NAMES, 'X.o'],
    unknown: ['x.O', 'gone.o'],
  });
});

it('reads back any list that it wrote, and writes no formula', () => {
  const name = fc.stringMatching(/^[a-c=+@#,;|"[{-][a-c/ ,;|"=é]{0,6}\.o$/);
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 1 }), (names) => {
      const text = formatSubsetList(names);
      expect(text).not.toMatch(/^"?[=+@-]/m);
      expect(matchNames(parseSubsetList(text, 'list'), names)).toEqual({ found: names, unknown: [] });
    }),
    { seed: 1, numRuns: 500 },
  );
});
