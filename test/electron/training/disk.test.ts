import { readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, describe, expect, test } from 'vitest';
import { writeWhole } from '../../../electron/files';
import { advised, faultyClang } from '../../support/faulty-clang';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';

const disk = tempFolder();
const hasDisk = !(await execa('mount', ['-t', 'tmpfs', '-o', 'size=512k', 'tmpfs', disk], { reject: false })).failed;
if (hasDisk) afterAll(() => execa('umount', ['--lazy', disk]));
else
  process.stderr.write(
    '\n*** SKIPPING the tests of a full or read-only disk: only root on Linux can mount one. ***\n\n',
  );

describe.runIf(hasDisk)('on a small disk', async () => {
  if (!hasDisk) return;
  const ballast = path.join(disk, 'ballast');
  const clang = await faultyClang();
  const config = tinyConfig(await tinyCorpus(), { learner: 'ppo', steps: 2, cache: false });
  const calm = new Trial(config);
  await calm.finish();

  /** Fills the disk from within the first compile after the warm start. */
  function trainUntilFull(trial: Trial) {
    clang.inject(advised(), `[ -e '${trial.run.file('state.json')}' ] && cat /dev/zero >> '${ballast}' 2> /dev/null`);
    return trial.train('--clang', clang.path);
  }

  test('a file that half fits leaves the old one', async () => {
    const file = path.join(disk, 'file');
    writeFileSync(file, 'old');
    const { bavail, bsize } = statfsSync(disk);
    await expect(writeWhole(file, Buffer.alloc(2 * bavail * bsize))).rejects.toThrow(
      `Cannot write ${file}: the disk is full`,
    );
    expect([readdirSync(disk), readFileSync(file, 'utf8')]).toEqual([['file'], 'old']);
  });

  test('a run that fills its disk says so, is refused while it is read-only, and then goes on to the same weights', async () => {
    const trial = new Trial(config, path.join(disk, 'run'));
    expect(await trainUntilFull(trial)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('the disk is full'),
    });
    expect(await trial.run.status()).toMatchObject({
      state: 'failed',
      step: 0,
      error: expect.stringContaining('disk is full'),
    });
    expect(await trial.run.metrics()).toHaveLength(1);
    clang.heal();
    rmSync(ballast);

    await execa('mount', ['-o', 'remount,ro', disk]);
    const { stderr } = await trial.train().finally(() => execa('mount', ['-o', 'remount,rw', disk]));
    expect(stderr).toContain(`whittle: Cannot write ${trial.run.root}: it is read-only.`);

    await trial.finish();
    expect(await trial.essence()).toEqual(await calm.essence());
  });

  test('a full scratch disk stops the run, and is not blamed on a module', async () => {
    const trial = new Trial(config);
    trial.env.TMPDIR = disk;
    expect(await trainUntilFull(trial)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/Free some space/),
    });
    expect(await trial.run.failures()).toEqual([]);
    expect(await trial.leftovers()).toEqual([]);
  });
});
