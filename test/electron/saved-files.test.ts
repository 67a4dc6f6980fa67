import { truncateSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { newRunConfig } from '../../electron/cli/commands/train-config';
import { scanCorpus } from '../../electron/corpus/scan';
import { readJson, writeJson } from '../../electron/files';
import { parseSubsetList } from '../../shared/subset-list';
import { tinyCorpus } from '../support/tiny-corpus';
import { folderWith } from './corpus/fixtures';

const corpus = await tinyCorpus();
const fileWith = (content: string | Uint8Array) => path.join(folderWith({ 'file.json': content }), 'file.json');
const configFrom = (settings: object) => newRunConfig({ config: fileWith(JSON.stringify(settings)), cache: true });

test('JSON with a byte-order mark and Windows line ends is read', async () => {
  expect(await readJson(fileWith('\uFEFF{\r\n"a": 1\r\n}\r\n'), z.unknown())).toEqual({ a: 1 });
});

test.each([
  ['Unexpected end of JSON input', ' \n'],
  ['Save it as UTF-8', Buffer.from('\uFEFF{"a": 1}', 'utf16le')],
  ["Unexpected token '`'", '```json\n{}\n```'],
  [/at position 10.*no comments/, '{\n"a": 1,\n// why\n"d": 1}'],
  [/at position 10.*no comma after a last item/, '{\n"a": 1,\n}'],
  [/at position 1\b.*straight double quotes/, '{“a”: 1}'],
  ['Bad escaped character', '{"path": "C:\\corpus"}'],
])('bad JSON is refused with its cause: %s', async (cause, content) => {
  await expect(readJson(fileWith(content), z.unknown())).rejects.toThrow(cause);
});

test('a file past the limit, a device and a folder are refused unread', async () => {
  const file = fileWith('');
  truncateSync(file, 2 ** 36);
  await expect(newRunConfig({ config: file, cache: true })).rejects.toThrow('larger than the limit of 256 MiB');
  for (const config of ['/dev/zero', corpus])
    await expect(newRunConfig({ config, cache: true })).rejects.toThrow('not a file');
});

test('a config past a limit is refused, and a flood of mistakes gives a short message', async () => {
  await expect(configFrom({ corpora: Array(1001).fill({ path: corpus }) })).rejects.toThrow('<=1000 items');
  await expect(configFrom({ corpora: [{ path: corpus }], es: { directions: 1e9 } })).rejects.toThrow('es.directions');
  await expect(configFrom({ corpora: [{ path: corpus, subset: Array(5000).fill(0) }] })).rejects.toThrow(
    /^[^]{0,2000}and 4990 more$/,
  );
});

test("a config's paths may start with ~", async () => {
  const { corpora } = await configFrom({ corpora: [{ path: `~/${path.relative(homedir(), corpus)}` }] });
  expect(corpora).toEqual([{ path: corpus }]);
});

test('a description from Windows finds its modules, and still none outside the corpus', async () => {
  await writeJson(path.join(corpus, 'corpus_description.json'), {
    modules: ['.\\a.o', `..\\${path.basename(corpus)}\\b.o`],
  });
  const { modules, problems } = await scanCorpus(corpus);
  expect([modules.length, problems.map(({ reason }) => reason)]).toEqual([1, ['its name leads outside the corpus']]);
});

test.each([
  '```csv\nname,bytes\na.o,1\nb.o,2\n```\n',
  '```\na.o\nb.o\n```',
  'name,bytes\na.o,1\nb.o,2\nGrand Total,3\n',
])('a code fence or a row of totals in a subset list is no module: %j', (text) => {
  expect(parseSubsetList(text, 'list')).toEqual(['a.o', 'b.o']);
});
