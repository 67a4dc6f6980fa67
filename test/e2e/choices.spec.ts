import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { madeUpMetrics, recordedRun } from '../support/recorded-run';
import { tempFolder } from '../support/temp';
import { tinyCorpus } from '../support/tiny-corpus';
import { expect, expectAccessible, launchApp, resize, test } from './support/app';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const visit = (page: Page, name: string) =>
  page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
const corpora = (page: Page) => page.locator('.experiment-corpora li');

test('a subset, its flag rules and the draft change only when asked', async ({ app, page, home }) => {
  await resize({ app, page }, 1100, 700);
  const [first, second] = [await tinyCorpus(), await tinyCorpus()];
  const selection = page.getByRole('status').filter({ hasText: 'selected' });
  async function open(corpus: string) {
    await field(page, 'Corpus folder').fill(corpus);
    await button(page, 'Open').click();
    await expect(selection).toBeVisible();
  }
  async function replaceFlag(rule: string) {
    await page.getByRole('button', { name: /^Flag rules/ }).click();
    await field(page, 'Replace').fill(rule);
    await button(page, 'Apply and close').click();
  }

  await test.step('a scan adds a mended module only if the list names it', async () => {
    const commands = ['c.o.cmd', 'd.o.cmd'].map((name) => path.join(first, name));
    const command = readFileSync(commands[0]);
    for (const file of commands) writeFileSync(file, '');
    await visit(page, 'Corpus');
    await open(first);
    const list = path.join(tempFolder(), 'list.txt');
    writeFileSync(list, 'a.o\nb.o\nc.o\n');
    await page.getByLabel('List of module names').setInputFiles(list);
    await expect(page.getByRole('main')).toContainText('1 name in the list matched no usable module');
    for (const file of commands) writeFileSync(file, command);
    await button(page, 'Scan again').click();
    await expect(selection).toContainText('3 of 4 modules');
    await expect(page.getByRole('checkbox', { name: 'Select d.o' })).not.toBeChecked();
  });

  await test.step('a mistyped rule, corrected after a reload', async () => {
    await replaceFlag('-tripel=x86_64-pc-linux-gnu');
    await expect(selection).toContainText('0 of 0 modules');
    await page.reload();
    await replaceFlag('-triple=x86_64-pc-linux-gnu');
    await expect(selection).toContainText('3 of 4 modules');
  });

  await test.step('the sidebar and a reload keep the draft', async () => {
    await visit(page, 'New experiment');
    await field(page, 'Steps').fill('1');
    await page.reload();
    await expect(corpora(page)).toHaveText([/3 of 4 modules.*flag rules/]);
    await expect(field(page, 'Steps')).toHaveValue('1');
    await visit(page, 'Corpus');
    await button(page, 'All corpora').click();
    await open(second);
    await visit(page, 'New experiment');
    await expect(corpora(page)).toHaveText([/3 of 4 modules/]);
  });

  await test.step("a new corpus takes the place of the last run's, and an added one brings its rules", async () => {
    await button(page, 'Train').click();
    await expect(page.getByRole('tab', { name: 'Curves' })).toBeVisible();
    await visit(page, 'Corpus');
    await expect(page.getByRole('group', { name: 'Corpora in the next experiment' })).toContainText('In place of');
    await button(page, 'Set up experiment').click();
    await expect(corpora(page)).toContainText([second]);
    await expect(corpora(page)).toHaveCount(1);
    await button(page, 'Add a corpus').click();
    await page.getByRole('menuitem', { name: first }).click();
    await expect(corpora(page)).toHaveText([/4 modules.*bitcode$/, /4 modules.*flag rules/]);
  });

  await test.step('a restart keeps the draft, but no password', async () => {
    await page.getByText('More settings').click();
    await field(page, 'Redis URL').fill('redis://:secret@localhost:6400');
    await app.close();
    const again = await launchApp({ home });
    await visit(again.page, 'New experiment');
    await expect(corpora(again.page)).toHaveCount(2);
    expect(await again.page.evaluate(() => localStorage.getItem('whittle-draft'))).toContain(
      '"redis://localhost:6400"',
    );
    await button(again.page, 'Start over').click();
    await expect(corpora(again.page)).toHaveText([/LevelDB sample/]);
    await again.app.close();
  });
});

test('Delete takes only the runs in sight and names them, and the trash restores or erases them', async ({
  app,
  page,
  home,
}) => {
  await resize({ app, page }, 1100, 700);
  for (const [seed, name] of ['keep', 'drop 1', 'drop 2'].entries()) {
    await recordedRun(path.join(home, 'runs', name), madeUpMetrics(9 + 4 * seed, seed), { seed });
  }
  await visit(page, 'Runs');
  await expect(page.getByText('3 rows')).toBeVisible();
  await page.getByRole('checkbox', { name: 'Select all' }).click();
  await page.getByRole('searchbox').fill('drop');
  await button(page, 'Delete 2').click();
  await expect(page.locator('.toast')).toContainText(/Deleted “drop \d” and “drop \d”\./);
  await page.getByRole('searchbox').fill('');

  await button(page, 'Trash').click();
  await button(page, 'Erase drop 2').click();
  await expectAccessible(page);
  await button(page, 'Erase for good').click();
  await button(page, 'Restore drop 1').click();
  await expect(page.getByText('The trash is empty.')).toBeVisible();
  await button(page, 'Done').click();
  await expect(page.locator('.runs-name')).toHaveText(['drop 1', 'keep']);
});
