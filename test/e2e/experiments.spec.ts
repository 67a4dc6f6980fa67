import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { madeUpMetrics, recordedRun } from '../support/recorded-run';
import { tempFolder } from '../support/temp';
import { TINY_MODULES, tinyCorpus } from '../support/tiny-corpus';
import { downloadInto, expect, expectAccessible, resize, test } from './support/app';

const TRAINING = { timeout: 90_000 };
const button = (page: Page, name: string | RegExp) => page.getByRole('main').getByRole('button', { name, exact: true });
const row = (page: Page, name: string) => page.getByRole('row').filter({ hasText: name });
const visit = (page: Page, name: string) =>
  page.getByRole('navigation').getByRole('link', { name, exact: true }).click();

async function choose(page: Page, run: string, action: string) {
  await button(page, `Actions for ${run}`).click();
  await page.getByRole('menuitem', { name: action }).click();
}

test('a run is opened, labelled from the keyboard, exported, deleted and restored, beside a damaged one', async ({
  app,
  page,
  home,
}) => {
  await resize({ app, page }, 1100, 700);
  const elsewhere = await recordedRun(path.join(tempFolder(), 'from afar'), madeUpMetrics(10));
  await writeFile((await recordedRun(path.join(home, 'runs', 'torn'), [])).file('config.json'), '{');
  await visit(page, 'Runs');
  await expect(page.getByText('config.json is not valid')).toBeVisible();

  await button(page, 'Open a run folder').click();
  await page.getByRole('textbox', { name: 'Run folder' }).fill(tempFolder());
  await page.keyboard.press('Enter');
  await expect(page.getByText('is not a run')).toBeVisible();
  await page.getByRole('textbox', { name: 'Run folder' }).fill(elsewhere.root);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'from afar' })).toBeVisible();

  await visit(page, 'Runs');
  await button(page, 'Actions for from afar').press('Enter');
  await page.getByRole('menuitem', { name: 'Name, notes' }).press('Enter');
  await expect(page.getByRole('textbox', { name: 'Name', exact: true })).toBeFocused();
  for (const text of ['=1+1', '<b>noted</b>']) {
    await page.keyboard.type(text);
    await page.keyboard.press('Tab');
  }
  await page.getByRole('radio', { name: 'Pink' }).press('Space');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save', exact: true }).press('Enter');
  await expect(button(page, 'Actions for =1+1')).toBeFocused();
  await expect(row(page, '=1+1')).toContainText('<b>noted</b>');
  await expect(row(page, '=1+1').locator('.swatch')).toHaveCSS('background-color', 'rgb(236, 72, 153)');
  await expectAccessible(page);

  const downloads = tempFolder();
  await downloadInto(app, downloads);
  await button(page, 'CSV').click();
  const csv = () => readFile(path.join(downloads, 'runs.csv'), 'utf8').catch(() => '');
  await expect.poll(csv).toContain(`"'=1+1",<b>noted</b>`);
  expect(await csv()).toContain(`,${madeUpMetrics(10)[4].validation_linked},`);

  await choose(page, '=1+1', 'Delete');
  await expect(page.getByText('No runs yet')).toBeVisible();
  expect(existsSync(elsewhere.root)).toBe(true);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(row(page, '=1+1')).toBeVisible();
});

test('a cloned run is swept by clicking, compared and forked', async ({ app, page, home }) => {
  await resize({ app, page }, 1100, 700);
  await app.evaluate(({ Notification }) => {
    Notification.isSupported = () => true;
    Notification.prototype.show = function show() {
      Object.assign(globalThis, { notified: `${this.title}: ${this.body}` });
    };
  });
  const corpora = [{ path: await tinyCorpus(), subset: TINY_MODULES.slice(1) }];
  await recordedRun(path.join(home, 'runs', 'model'), [], {
    corpora,
    learner: 'ppo',
    ppo: { rolloutsPerModule: 2 },
    hiddenUnits: [4],
    jobs: 1,
  });
  await visit(page, 'Runs');
  await choose(page, 'model', 'Clone');
  await expect(page.getByText('3 of 4 modules')).toBeVisible();

  await page.getByRole('textbox', { name: 'Steps' }).fill('1,5');
  await expect(button(page, 'Train')).toBeDisabled();
  await page.getByRole('textbox', { name: 'Steps' }).fill('1');
  await button(page, 'Vary a setting').click();
  await page.getByRole('menuitem', { name: 'Objective' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('aims');
  await expect(page.getByText(/About .* for 2 runs/)).toBeVisible();
  await page.getByText('Settings of ppo').click();
  await page.getByText('More settings').click();
  await expectAccessible(page);
  await button(page, 'Queue sweep').click();

  await expect(page.getByRole('group', { name: 'Sweep aims' })).toBeVisible();
  await expect
    .poll(() => app.evaluate(() => (globalThis as { notified?: string }).notified), TRAINING)
    .toBe('aims has ended: 2 finished, 0 failed.');
  for (const objective of ['linked', 'object']) {
    await expect(row(page, `objective ${objective} · aims`)).toContainText(/Finished.*%/);
    await row(page, `objective ${objective} · aims`).getByRole('checkbox').click();
  }
  await button(page, 'Compare 2').click();
  await expect(page.getByRole('heading', { name: 'Compare', level: 1 })).toBeVisible();

  await visit(page, 'Runs');
  await choose(page, 'aims: objective object', 'Fork from a checkpoint');
  await page.getByRole('combobox', { name: 'Checkpoint' }).selectOption('1');
  await page.getByRole('button', { name: 'Fork', exact: true }).click();
  await expect(page.getByRole('textbox', { name: 'Initial policy' })).toHaveValue(/checkpoints\/1$/);
  await button(page, 'Train').click();
  await expect(page.getByRole('heading', { name: 'aims: objective object, from step 1' })).toBeVisible();
  await expect(page.getByRole('main').getByText('Finished').first()).toBeVisible(TRAINING);
});
