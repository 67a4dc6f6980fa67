import { expect, test } from 'vitest';
import { indexFile } from '../../../electron/corpus/recording';
import { writeJson } from '../../../electron/files';
import { withDefaultStart } from '../../../electron/training/corpus-defaults';
import { checkedConfig } from '../../../electron/training/folder/config-schema';
import { tempFolder } from '../../support/temp';

async function recording(lto) {
  const path = tempFolder();
  const compile = { directory: '.', buildFolder: '.', source: 'a.c', output: 'a.o', clang: 'clang', lto, object: '' };
  await writeJson(indexFile(path), { version: 1, modules: { 'a.o': compile } });
  return [{ path }];
}

test('a search and the default learner start from the pretrained policy on a recorded build, and no other run does', async () => {
  const corpora = await recording('none');
  const startsOf = (all) =>
    Promise.all(
      all.map(async (settings) => checkedConfig(await withDefaultStart({ corpora, ...settings })).initialPolicy),
    );
  expect(await startsOf([{}, { learner: 'search' }])).toEqual(['builtin:inlining', 'builtin:inlining']);
  const others = [
    { corpora: [{ path: tempFolder() }] },
    { corpora: await recording('thin') },
    { initialPolicy: 'none' },
    { learner: 'es' },
    { problem: 'eviction' },
    { hiddenUnits: [8] },
    { testCorpora: ['other'] },
  ];
  expect(await startsOf(others)).toEqual(others.map(() => undefined));
});
