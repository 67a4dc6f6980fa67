import { readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runConfigSchema } from '../../../electron/training/folder/config-schema';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { isBeingTrained, RunLock } from '../../../electron/training/folder/run-lock';
import { tempFolder } from '../../support/temp';

const configWith = (seed: number) => runConfigSchema.parse({ corpora: [{ path: '/corpus' }], seed });

/** Takes the lock, and then makes its claim look like another's. */
async function claimedAs(edit: (name: string) => string) {
  const root = tempFolder();
  const lock = await RunLock.take(root);
  const [name] = readdirSync(root);
  const file = path.join(root, edit(name));
  renameSync(path.join(root, name), file);
  return { root, lock, file };
}

test('of several that make the same run at once, one does', async () => {
  const root = tempFolder();
  const made = await Promise.allSettled([0, 1, 2].map((seed) => RunFolder.create(root, configWith(seed))));
  const winners = made.flatMap(({ status }, seed) => (status === 'fulfilled' ? [seed] : []));
  expect(winners).toEqual([(await new RunFolder(root).config()).seed]);
});

test("a run can be made where a kill cut its making short, but not over someone's files", async () => {
  const { root } = await RunFolder.create(tempFolder(), configWith(0));
  rmSync(path.join(root, 'config.json'));
  expect((await (await RunFolder.create(root, configWith(1))).config()).seed).toBe(1);
  const other = tempFolder();
  writeFileSync(path.join(other, 'status.json'), '{}');
  await expect(RunFolder.create(other, configWith(0))).rejects.toThrow('is not empty');
});

test.runIf(process.platform === 'linux')('a claim is void when its pid has gone to another process', async () => {
  const { root } = await claimedAs((name) => name.replace(/\d+$/, '1'));
  expect(await isBeingTrained(root, process.pid)).toBe(false);
  await RunLock.take(root);
  expect(readdirSync(root)).toHaveLength(1);
});

test("another machine's claim holds until it is a minute old, and a process that has lost its claim is told", async () => {
  const { root, lock, file } = await claimedAs((name) => name.replace(/^lock-\w+/, 'lock-elsewhere'));
  await expect(lock.renew()).rejects.toThrow('training has stopped here');
  await expect(RunLock.take(root)).rejects.toThrow('Another process');
  utimesSync(file, 0, Date.now() / 1000 - 61);
  await RunLock.take(root);
  expect(readdirSync(root)).not.toContain(path.basename(file));
});
