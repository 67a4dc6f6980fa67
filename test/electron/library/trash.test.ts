import { existsSync } from 'node:fs';
import { cp, readdir, utimes } from 'node:fs/promises';
import { beforeEach, expect, test } from 'vitest';
import { addPolicy } from '../../../electron/library/policy-library';
import { openRun, registerRun } from '../../../electron/library/registry';
import { emptyOldTrash, listTrash } from '../../../electron/library/trash';
import { homePath } from '../../../electron/paths';
import { madeUpMetrics, recordedRun } from '../../support/recorded-run';
import { newHome, openLibrary } from './fixtures';

const metrics = madeUpMetrics(5);
const DAY = 24 * 3600 * 1000;

beforeEach(() => void newHome());

async function deletedRun() {
  await recordedRun(homePath('runs', 'old'), metrics);
  const { library } = openLibrary();
  const [{ id }] = (await library.list()).runs;
  await library.label(id, { name: 'My old run' });
  await library.remove([id]);
  const [folder] = await readdir(homePath('trash'));
  return { library, id, folder, trashed: homePath('trash', folder) };
}

async function eightDaysLater(folder: string) {
  const then = new Date(Date.now() - 8 * DAY);
  await utimes(folder, then, then);
  await emptyOldTrash();
}

test('the trash names its runs, and puts one back beside a run that took its folder', async () => {
  const { library, folder } = await deletedRun();
  const [{ name, deletedAt, keptUntil }] = await listTrash();
  expect([name, Date.parse(keptUntil!) - Date.parse(deletedAt)]).toEqual(['My old run', 7 * DAY]);
  await recordedRun(homePath('runs', 'old'), []);
  await library.putBack([folder]);
  const { runs } = await library.list();
  expect(runs.map((run) => run.name).sort()).toEqual(['My old run', 'old']);
  expect(await (await openRun(runs.find((run) => run.name === name)!.id)).metrics()).toEqual(metrics);
  expect(await listTrash()).toEqual([]);
});

test('erasing takes only what is in the trash, and an undo then says so', async () => {
  const { library, id, folder } = await deletedRun();
  const other = await recordedRun(homePath('runs', 'other'), []);
  await expect(library.erase(['../runs/other', folder])).rejects.toThrow('is no longer in the trash');
  expect([existsSync(other.root), await readdir(homePath('trash'))]).toEqual([true, []]);
  await expect(library.restore([id])).rejects.toThrow('old is no longer in the trash');
});

test('a run that is opened from the trash leaves it', async () => {
  const { library, id, trashed } = await deletedRun();
  expect(await library.add(trashed)).toBe(id);
  await library.restore([id]);
  expect(await readdir(homePath('trash'))).toEqual([]);
  expect((await library.list()).runs).toMatchObject([{ name: 'My old run', external: false }]);
});

test('a run that is listed where it lies in the trash is kept, and gets seven days when it is deleted again', async () => {
  const { library, trashed } = await deletedRun();
  await registerRun(trashed);
  await eightDaysLater(trashed);
  expect([existsSync(trashed), await listTrash()]).toEqual([true, []]);
  await library.remove((await library.list()).runs.map(({ id }) => id));
  await emptyOldTrash();
  expect(await listTrash()).toMatchObject([{ name: 'My old run' }]);
  await eightDaysLater(trashed);
  expect(existsSync(trashed)).toBe(false);
});

test('a deleted run is kept while a policy in it is listed', async () => {
  const { trashed } = await deletedRun();
  await cp('test/fixtures/policies/v1-inlining', `${trashed}/export`, { recursive: true });
  await addPolicy(`${trashed}/export`, 'imported');
  await eightDaysLater(trashed);
  expect(await listTrash()).toMatchObject([{ name: 'My old run', keptUntil: undefined }]);
});
