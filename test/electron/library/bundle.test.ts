import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header, type HeaderData } from 'tar';
import { expect, test } from 'vitest';
import { packRun } from '../../../electron/library/bundle/pack';
import { unpackRun } from '../../../electron/library/bundle/unpack';
import { relocateCorpus } from '../../../electron/library/relocate';
import { readLabels } from '../../../electron/training/folder/labels';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { readBestPlan } from '../../../electron/training/search/search-files';
import { version } from '../../../package.json';
import { whittle, whittleOk } from '../../support/cli';
import { recordedRun } from '../../support/recorded-run';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';
import { search, shop } from '../training/search/shop';

const context = { signal: new AbortController().signal, report: () => undefined };
const fresh = (name: string) => path.join(tempFolder(), name);

test('a fork trains on a test module, and its bundle resumes and reproduces it with nothing else at hand', async () => {
  const corpus = await tinyCorpus();
  writeFileSync(path.join(corpus, 'private.txt'), '');
  const es = { directions: 1, modulesPerStep: 1, validateEvery: 1 };
  const config = { ...tinyConfig(corpus, { learner: 'es', steps: 1, testShare: 0.45, hiddenUnits: [2] }), es };
  const parent = new Trial(config);
  await parent.finish();
  const before = (await parent.run.setup())!.modules;
  const moved = before.find(({ split }) => split === 'test')!.name;
  const fork = new Trial({ ...config, initialPolicy: parent.run.checkpoint(1) });
  expect((await fork.train('--train-on', 'nowhere.o')).stderr).toContain('no module "nowhere.o"');
  expect((await fork.finish('--train-on', moved)).stdout).toContain(`${moved} was moved into training by choice`);
  expect(await fork.run.setup()).toMatchObject({
    whittle: version,
    modules: before.map(({ name, split }) => ({ name, split: name === moved ? 'train' : split })),
  });

  const file = fresh('mon run é.tgz');
  await whittleOk(['bundle', fork.run.root, '--out', file]);
  const { checkpoints } = await fork.essence();
  for (const folder of [corpus, parent.run.root, fork.run.root]) rmSync(folder, { recursive: true });

  const [first, theirs, again] = [fresh('first'), new Trial(config, fresh('là bas')), new Trial(config)];
  const env = { WHITTLE_HOME: tempFolder() };
  await whittleOk(['unbundle', file, '--out', first], { env });
  expect(readdirSync(first, { recursive: true }).join()).not.toContain('private.txt');
  await whittleOk(['train', '--resume', first, '--steps', '2'], { env });
  renameSync(first, theirs.run.root);
  const wanted = { ...(await theirs.essence()), files: expect.anything() };
  expect([wanted.checkpoints.length, wanted.checkpoints.slice(0, 2)]).toEqual([3, checkpoints]);
  await whittleOk(['train', '--config', theirs.run.file('config.json'), '--out', again.run.root], { env });
  expect(await again.essence()).toEqual(wanted);

  const [{ path: packed }] = (await theirs.run.config()).corpora;
  const [place, changed] = [fresh('moved'), fresh('changed')];
  renameSync(packed, place);
  cpSync(place, changed, { recursive: true });
  cpSync(path.join(place, 'a.o.bc'), path.join(changed, 'b.o.bc'));
  expect((await again.train('--steps', '3')).stderr).toContain('whittle relocate');
  await expect(relocateCorpus(again.run, changed)).rejects.toThrow('the bitcode of b.o differs');
  await whittleOk(['relocate', again.run.root, '--corpus', place]);
  await again.finish();
});

test('the bundle of a search links its programs without the build that was recorded', async () => {
  const made = await shop();
  const { run, report } = await search(made.corpus, '--steps', '1');
  const { path: file } = await packRun(run, fresh('search.tgz'), context);
  rmSync(path.dirname(made.cwd), { recursive: true });
  const theirs = new RunFolder((await unpackRun(file, fresh('run'), context)).path);
  await whittleOk(['train', '--resume', theirs.root, '--steps', '2']);
  expect((await theirs.status()).step).toBe(2);
  const best = (await readBestPlan(theirs))!;
  expect(best.report.programs[0].baseline).toBe(report.programs[0].baseline);

  best.plan.modules[0].name = '../../elsewhere';
  writeFileSync(theirs.file('best.json'), JSON.stringify({ version: 1, ...best }));
  await expect(readBestPlan(theirs)).rejects.toThrow('leads outside the plan');
});

test('a bundle holds a subset and a vocabulary, and names a file that it leaves behind', async () => {
  const [vocabulary, profile] = [fresh('words.json'), fresh('run.profdata')];
  for (const file of [vocabulary, profile]) writeFileSync(file, '{}');
  const flagRules = { add: [`-fprofile-sample-use=${profile}`] };
  const corpora = [{ path: await tinyCorpus(), subset: ['b.o'], flagRules }];
  const run = await recordedRun(fresh('run'), [], { corpora, vocabulary });
  const { path: file, notes } = await packRun(run, fresh('run.tgz'), context);
  expect(notes.join()).toContain(profile);
  const theirs = new RunFolder((await unpackRun(file, fresh('run'), context)).path);
  const config = await theirs.config();
  expect(readdirSync(config.corpora[0].path).sort()).toEqual(['b.o.bc', 'b.o.cmd', 'corpus_description.json']);
  expect([path.dirname(config.vocabulary!), existsSync(config.vocabulary!)]).toEqual([theirs.root, true]);
});

type Entry = HeaderData & { text?: string };

function archive(entries: Entry[]): Buffer {
  const blocks = entries.flatMap(({ text = '', ...fields }) => {
    const header = new Header({ type: 'File', mode: 0o644, size: text.length, ...fields });
    header.encode();
    return [header.block!, Buffer.from(text.padEnd(512 * Math.ceil(text.length / 512), '\0'))];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

function runWith(config: object): Entry[] {
  const counts = { version: 1, step: -1, seconds: 0, compiles: 0, progress: 0 };
  const status = { ...counts, state: 'queued', activity: '', createdAt: new Date().toISOString() };
  return [
    { path: 'run/config.json', text: JSON.stringify({ corpora: [{ path: 'corpus' }], ...config }) },
    { path: 'run/status.json', text: JSON.stringify(status) },
  ];
}

const outside = tempFolder();
const withEntry = (entry: Entry) => archive([...runWith({}), entry]);

test.each([
  ['a name with ..', withEntry({ path: 'run/../../escaped' }), 'lies outside its folder'],
  ['an absolute name', withEntry({ path: `${outside}/escaped` }), 'lies outside its folder'],
  ['a symbolic link', withEntry({ path: 'run/corpus', type: 'SymbolicLink', linkpath: outside }), 'is a link'],
  ['a hard link', withEntry({ path: 'run/a', type: 'Link', linkpath: 'run/config.json' }), 'is a link'],
  ['a huge file', withEntry({ path: 'run/big', size: 5 * 2 ** 30 }), 'limit of 4 GiB'],
  ["the user's own corpus", archive(runWith({ corpora: [{ path: outside }] })), 'which lies outside it'],
  ['no run', archive([{ path: 'run/notes.txt' }]), 'holds no usable run'],
  ['half of its bytes', archive(runWith({})).subarray(0, 120), 'not a usable bundle'],
  ['plain text', Buffer.from('hello'), 'not a usable bundle'],
])('a bundle with %s is refused, and leaves nothing', async (_, bytes, message) => {
  const [file, out] = [fresh('bundle'), fresh('run')];
  writeFileSync(file, bytes);
  await expect(unpackRun(file, out, context)).rejects.toThrow(message);
  expect([...readdirSync(path.dirname(out)), ...readdirSync(outside)]).toEqual([]);
});

test("a stranger's run is not queued, has nothing executable, and runs its command only with consent", async () => {
  const [file, run, mark] = [fresh('bundle'), new RunFolder(fresh('run')), fresh('mark')];
  const labels = { version: 1, name: 'x', notes: '', colour: '#000000', sweep: { id: 'a', name: 'a' } };
  const entries = [
    ...runWith({ clang: './cc', sampler: 'whole', rewardCommand: { command: ['touch', mark] } }),
    { path: 'run/cc', mode: 0o4755, text: '#!/bin/sh' },
    { path: 'run/request', text: 'stop' },
    { path: 'run/labels.json', text: JSON.stringify(labels) },
  ];
  writeFileSync(file, archive(entries));
  mkdirSync(run.root);
  await unpackRun(file, run.root, context);
  expect([(await run.status()).state, (await run.config()).clang]).toEqual(['paused', undefined]);
  expect([statSync(run.file('cc')).mode & 0o7111, await run.pendingRequest()]).toEqual([0, undefined]);
  expect(await readLabels(run.root)).toEqual({ ...labels, sweep: undefined });
  expect((await whittle(['train', '--resume', run.root])).stderr).toContain('needs your consent');
  expect(existsSync(mark)).toBe(false);
  await expect(unpackRun(file, run.root, context)).rejects.toThrow('is not empty');
});
