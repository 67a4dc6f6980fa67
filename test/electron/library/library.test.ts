import { existsSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, rm, symlink, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { nextToStart } from '../../../electron/library/queue';
import { openRun, registerRun } from '../../../electron/library/registry';
import { emptyOldTrash } from '../../../electron/library/trash';
import { homePath } from '../../../electron/paths';
import { runConfigSchema } from '../../../electron/training/folder/config-schema';
import { writeLabels } from '../../../electron/training/folder/labels';
import type { RunSummary } from '../../../shared/run-summary';
import { madeUpMetrics, recordedRun } from '../../support/recorded-run';
import { tempFolder } from '../../support/temp';
import { newHome, openLibrary } from './fixtures';

const metrics = madeUpMetrics(10);
const ownRun = (name: string, config = {}) => recordedRun(homePath('runs', name), metrics, config);
const SOON = { timeout: 10_000 };

beforeEach(() => void newHome());

test('own and registered runs are listed once each, with their scores', async () => {
  const own = await ownRun('own');
  const elsewhere = await recordedRun(path.join(tempFolder(), 'mön run'), metrics);
  const link = path.join(tempFolder(), 'link');
  await symlink(elsewhere.root, link);
  for (const root of [own.root, elsewhere.root, link]) await registerRun(root);

  const { library, told } = openLibrary();
  const { runs } = await library.list();
  expect(runs.map(({ name, external }) => [name, external])).toEqual([
    ['own', false],
    ['mön run', true],
  ]);
  expect(runs[0].colour).not.toBe(runs[1].colour);
  expect((await openRun(runs[1].id)).root).toBe(elsewhere.root);
  const scoreAt = (step: number) => ({
    linked: metrics[step].validation_linked,
    total: metrics[step].validation_total,
  });
  await expect.poll(() => told.get(runs[0].id), SOON).toMatchObject({ best: scoreAt(4), latest: scoreAt(8) });
});

test('labels survive a restart', async () => {
  await ownRun('first');
  const { library } = openLibrary();
  const [{ id }] = (await library.list()).runs;
  await Promise.all([
    library.label(id, { name: '=better' }),
    library.label(id, { notes: 'two\nlines', colour: '#123456' }),
  ]);
  await library.close();
  expect((await openLibrary().library.list()).runs).toMatchObject([
    { id, name: '=better', notes: 'two\nlines', colour: '#123456' },
  ]);
});

test('runs group when they differ only in seed or in what changes no result', async () => {
  await ownRun('a');
  await ownRun('b', { seed: 1, jobs: 1, es: { modulesPerStep: 3 } });
  await ownRun('c', { credit: { modulesPerStep: 3 } });
  await ownRun('d', { corpora: [{ path: '/corpora/example', subset: ['x.o'] }] });
  const keys = (await openLibrary().library.list()).runs.map((run) => run.groupKey);
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3]);
});

test('each damaged run gets its cause, hides no other, and comes back once mended', async () => {
  await ownRun('whole');
  const config = (await ownRun('config')).file('config.json');
  const original = await readFile(config);
  await writeFile(config, '{"corpora": [');
  await rm((await ownRun('status')).file('status.json'));
  await appendFile((await ownRun('metrics')).file('metrics.jsonl'), 'oops\n');
  const moved = await recordedRun(path.join(tempFolder(), 'moved'), metrics);
  await registerRun(moved.root);
  await rm(moved.root, { recursive: true });
  await writeFile(homePath('registry', '0123456789ab.json'), '');

  const { library, told } = openLibrary();
  const causes = async () =>
    Object.fromEntries((await library.list()).damaged.map(({ root, cause }) => [path.basename(root), cause]));
  await expect.poll(causes, SOON).toEqual({
    config: expect.stringContaining('config.json is not valid'),
    status: expect.stringContaining('has no status.json'),
    metrics: expect.stringContaining('Line 11 of'),
    moved: expect.stringContaining('moved or deleted'),
    '0123456789ab.json': expect.stringContaining('is not valid'),
  });
  expect([...told.values()].map((run) => run.name)).toEqual(['whole']);

  await writeFile(config, original);
  await library.remove((await library.list()).damaged.map(({ id }) => id));
  expect(await library.list()).toMatchObject({ runs: [{ name: 'config' }, { name: 'whole' }], damaged: [] });
});

test('deleting can be undone, and leaves a folder outside the data folder alone', async () => {
  const own = await ownRun('own');
  const elsewhere = await recordedRun(tempFolder(), metrics);
  const { library } = openLibrary();
  await library.add(elsewhere.root);
  const ids = (await library.list()).runs.map(({ id }) => id);

  await library.remove(ids);
  await emptyOldTrash();
  expect((await library.list()).runs).toEqual([]);
  expect([existsSync(own.root), existsSync(elsewhere.root)]).toEqual([false, true]);
  await library.restore(ids);
  expect((await library.list()).runs.map(({ id }) => id)).toEqual(ids);
  expect(await own.metrics()).toEqual(metrics);

  await library.remove(ids);
  const eightDaysAgo = new Date(Date.now() - 8 * 24 * 3600 * 1000);
  await utimes(homePath('trash', (await readdir(homePath('trash')))[0]), eightDaysAgo, eightDaysAgo);
  await emptyOldTrash();
  expect(await readdir(homePath('trash'))).toEqual([]);
});

test('what is not a run or not a policy is refused, and leaves nothing behind', async () => {
  const { library } = openLibrary();
  await mkdir(homePath('runs'));
  await expect(library.add(tempFolder())).rejects.toThrow('is not a run');
  const config = runConfigSchema.parse({ corpora: [{ path: tempFolder() }], initialPolicy: tempFolder() });
  await expect(library.launch({ name: 'x', config })).rejects.toThrow('is not a policy');
  await expect(
    library.enqueue('x', [
      { name: 'a', config: { ...config, initialPolicy: undefined } },
      { name: 'b', config },
    ]),
  ).rejects.toThrow('is not a policy');
  expect(await readdir(homePath('runs'))).toEqual([]);
});

test("a queued run from someone else's sweep does not start by being opened", async () => {
  const run = await recordedRun(tempFolder(), metrics);
  await run.writeStatus({ ...(await run.status()), state: 'queued' });
  await writeLabels(run.root, {
    version: 1,
    name: 'theirs',
    notes: '',
    colour: '#123456',
    sweep: { id: 's', name: 's' },
  });
  const { library } = openLibrary();
  await library.add(run.root);
  const { runs } = await library.list();
  expect(nextToStart(runs, () => false, 2)).toEqual([]);
  expect(nextToStart([{ ...runs[0], external: false }], () => false, 2)).toHaveLength(1);
});

test('the queue fills the free cores in order', () => {
  const run = (id: string, state: string, jobs?: number) =>
    ({ id, root: id, sweep: {}, settings: { jobs }, status: { state, createdAt: id } }) as RunSummary;
  const started = (runs: RunSummary[], starting = '') =>
    nextToStart(runs, (id) => id === starting, 4)
      .map(({ id }) => id)
      .join('');
  expect(started([run('c', 'queued', 2), run('b', 'queued', 2), run('a', 'queued', 2)])).toBe('ab');
  expect(started([run('a', 'running', 2), run('b', 'queued', 3), run('c', 'queued', 1)])).toBe('');
  expect(started([run('a', 'queued', 3), run('b', 'queued', 1), run('c', 'queued', 1)], 'a')).toBe('b');
  expect(started([run('a', 'paused'), run('b', 'queued', 64), run('c', 'queued')])).toBe('b');
});
