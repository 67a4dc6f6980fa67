import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { whittleOk } from '../support/cli';
import { tempFolder } from '../support/temp';
import { expect, expectAccessible, launchApp, test } from './support/app';

test('a machine with no clang is offered the install command, or a path of its own', async ({ home }) => {
  test.skip(process.platform !== 'linux', "On macOS, Homebrew's clang is found whatever the PATH.");
  const doctor = async () => JSON.parse(await whittleOk(['doctor', '--json'], { env: { WHITTLE_HOME: home } }));
  const { clang } = await doctor();
  const { app, page } = await launchApp({ home, env: { PATH: tempFolder(), XDG_CACHE_HOME: tempFolder() } });
  await page.getByRole('button', { name: 'Fix the toolchain' }).click();
  await expect(page.getByRole('group', { name: 'install command' })).toContainText('clang');

  await page.getByLabel('Another clang').fill('/no/such/clang');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('There is no program at /no/such/clang');
  await expectAccessible(page);

  const own = path.join(tempFolder(), 'clang');
  symlinkSync(clang.path, own);
  await app.evaluate(({ dialog }, picked) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] });
  }, own);
  await page.getByRole('button', { name: 'Browse' }).click();
  await expect(page.getByLabel('Another clang')).toHaveValue(own);
  await page.getByRole('button', { name: 'Use this clang' }).click();
  await expect(page.getByText('Ready to train')).toBeVisible();
  await expect(page.getByRole('radio', { name: `clang ${clang.version}` })).toBeChecked();
  await expectAccessible(page);
  await app.close();

  expect((await doctor()).clang.path).toBe(own);
});
