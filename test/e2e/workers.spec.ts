import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { startWorker, stopAll, TestRedis } from '../support/cluster';
import { recordedRun } from '../support/recorded-run';
import { tinyCorpus } from '../support/tiny-corpus';
import { findClang19 } from '../support/tools';
import { expect, expectAccessible, resize, test } from './support/app';

const TRAINING = { timeout: 90_000 };

test.afterEach(stopAll);

test('a run from the form trains on a worker, which the window shows', async ({ app, page, home }) => {
  await resize({ app, page }, 900, 700);
  const redis = await TestRedis.start({ password: 'sword fish' });
  const withPassword = (password: string) => redis.url.replace('//', `//:${password}@`);
  const corpora = [{ path: await tinyCorpus() }];
  await recordedRun(path.join(home, 'runs', 'model'), [], { corpora, learner: 'ppo', hiddenUnits: [4], jobs: 1 });
  await page.getByRole('navigation').getByRole('link', { name: 'Runs', exact: true }).click();
  await page.getByRole('button', { name: 'Actions for model' }).click();
  await page.getByRole('menuitem', { name: 'Clone' }).click();
  await page.getByRole('textbox', { name: 'Steps' }).fill('1000');
  await page.getByText('More settings').click();
  const train = page.getByRole('button', { name: 'Train', exact: true });
  await page.getByRole('textbox', { name: 'Redis URL' }).fill('https://farm');
  await expect(train).toBeDisabled();
  await page.getByRole('textbox', { name: 'Redis URL' }).fill(withPassword('swordless'));
  await expect(page.getByText(`Redis URL ${redis.url}`)).toBeVisible();
  await train.click();

  await expect(page.getByText('refused the user name or password')).toBeVisible(TRAINING);
  await page.getByRole('tab', { name: 'Workers' }).click();
  await page.getByLabel('Password').fill('sword fish');
  await page.getByRole('button', { name: 'Save login' }).click();
  await expect(page.getByText('Login saved', { exact: true })).toBeVisible();
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(page.getByText('Waiting for a worker')).toBeVisible(TRAINING);

  const clang19 = await findClang19();
  if (clang19) {
    startWorker(['--redis', withPassword('sword%20fish'), '--clang', clang19]);
    await expect(page.getByRole('row', { name: /Turned away.*and the worker clang 19/ })).toBeVisible(TRAINING);
  }
  const { child } = startWorker(['--redis', withPassword('sword%20fish')]);
  const row = page.getByRole('row', { name: `:${child.pid}` });
  await expect(row.getByText('Connected')).toBeVisible(TRAINING);
  await expect(page.locator('.stat', { hasText: 'rollouts a second' }).locator('.stat-value')).toHaveText(
    /[1-9]/,
    TRAINING,
  );
  await expect(page.getByText(/^Step \d/)).toBeVisible(TRAINING);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(page.getByRole('main').getByText('Finished').first()).toBeVisible(TRAINING);
  await expect(row.getByText('Left')).toBeVisible();

  const [launched] = readdirSync(path.join(home, 'runs')).filter((name) => name !== 'model');
  const config = path.join(home, 'runs', launched, 'config.json');
  expect(JSON.parse(readFileSync(config, 'utf8')).redis).toBe(redis.url);
});
