import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { writeJson } from '../../electron/files';
import { savePolicy } from '../../electron/policy/policy-file';
import { RunFolder } from '../../electron/training/folder/run-folder';
import { constantPolicy } from '../electron/policy/constant-policy';
import { whittleOk } from '../support/cli';
import { SMALL_MODULES, smallCorpus } from '../support/corpora';
import { madeUpMetrics, recordedRun } from '../support/recorded-run';
import { tempFolder } from '../support/temp';
import { downloadInto, expect, expectAccessible, resize, test } from './support/app';

const COMPILING = { timeout: 60_000 };
const count = (value: number) => value.toLocaleString('en');
const visit = (page: Page, name: string | RegExp) =>
  page.getByRole('navigation').getByRole('link', { name }).first().click();
const grid = (page: Page, name: string) => page.getByRole('grid', { name, exact: true });
const rowsOf = (page: Page, name: string) => grid(page, name).locator('.table-body').getByRole('row');

/** Accessible in both themes, with nothing that spills sideways. */
async function expectSound(page: Page) {
  await expectAccessible(page);
  const spilling = await page
    .locator('.screen-body, .tab-panel, .panel, .table-grid, .dialog')
    .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.className));
  expect(spilling).toEqual([]);
}

test('from a point on a curve down to one flipped decision, and two policies module by module', async ({
  app,
  page,
  home,
}) => {
  await resize({ app, page }, 1100, 700);
  const run = new RunFolder(path.join(home, 'runs', 'small'));
  const config = path.join(tempFolder(), 'config.json');
  await writeJson(config, {
    corpora: [{ path: await smallCorpus(), subset: SMALL_MODULES.slice(4) }],
    hiddenUnits: [8],
    steps: 2,
  });
  await whittleOk(['train', '--config', config, '--out', run.root], { env: { WHITTLE_HOME: home } });
  const [table, result] = await Promise.all([run.moduleTable(0), run.result()]);
  const [module] = table.rows.filter(({ split }) => split === 'train').sort((a, b) => b.decisions - a.decisions);

  await test.step('click a step', async () => {
    await visit(page, /small/);
    await expect(page.locator('.chart-series').first()).toBeVisible();
    await expectSound(page);
    await page.getByRole('slider', { name: 'Reward cursor', exact: true }).click({ position: { x: 2, y: 40 } });
    await expect(page.getByText(`The ${table.rows.length} modules that step 0 compiled`)).toBeVisible();
    await expect(page.getByRole('region', { name: 'Rewards' }).getByText('0.0%', { exact: true })).toBeVisible();
    await expectSound(page);
  });

  await test.step('open a module', async () => {
    await page.getByRole('searchbox', { name: 'Filter Modules' }).fill(module.name);
    await grid(page, 'Modules').press('Enter');
    await expect(page.getByText(`${count(module.baseline)} → ${count(module.policy)} bytes`)).toBeVisible(COMPILING);
    await expect(page.getByRole('figure', { name: 'History' }).locator('circle').first()).toBeVisible();
    await expect(page.getByRole('group', { name: "module's command" })).toContainText(`${module.name}.bc`);
    await expect(grid(page, 'Functions')).toContainText('leveldb::');
    await expect(grid(page, 'Decisions')).toHaveAttribute('aria-rowcount', String(module.decisions + 1));
    await expectSound(page);
  });

  await test.step('flip a decision', async () => {
    await grid(page, 'Functions').getByRole('button', { name: 'Decisions' }).dblclick();
    const expected = await rowsOf(page, 'Functions').first().getByRole('gridcell').nth(4).innerText();
    await rowsOf(page, 'Functions').first().click();
    await expect(grid(page, 'Decisions')).toHaveAttribute('aria-rowcount', String(Number(expected) + 1));
    await rowsOf(page, 'Decisions').filter({ hasText: 'inline' }).first().click();
    await expect(page.getByRole('rowheader').filter({ hasText: /^cost_estimate$/ })).toBeAttached();
    await page.getByRole('button', { name: 'What if' }).press('Enter');
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText(`The module: ${count(module.policy)} → `, COMPILING);
    await expect(dialog.locator('.assembly-added').first()).toBeVisible();
    await expectSound(page);
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'All modules' }).click();
    await expect(rowsOf(page, 'Modules')).toHaveCount(1);
  });

  await test.step('explain', async () => {
    await page.getByRole('tab', { name: 'Explain' }).click();
    await page.getByRole('button', { name: 'Cancel' }).click();
    await page.getByRole('button', { name: 'Start again' }).click();
    await expect(rowsOf(page, 'Features').first()).toContainText(/[1-9][\d.]*%/, COMPILING);
    await page.getByLabel('Step', { exact: true }).and(page.locator('input')).fill('2');
    const [changed] = (await run.moduleTable(2)).rows.sort(
      (a, b) => Math.abs(b.policy - b.baseline) - Math.abs(a.policy - a.baseline),
    );
    await expect(page.getByText(/Step 2, .* decisions of/)).toBeVisible(COMPILING);
    await expectSound(page);
    await page.getByRole('button', { name: `${changed.name}: ` }).click();
    await expect(page.getByRole('heading', { name: changed.name })).toBeVisible();
    for (const tab of ['Failures', 'Config']) {
      await page.getByRole('tab', { name: tab }).click();
      await expectSound(page);
    }
  });

  await test.step('compare two policies', async () => {
    await savePolicy(run.checkpoint(9), constantPolicy(false));
    await visit(page, 'Compare policies');
    await page.getByLabel('Checkpoint of A').selectOption('');
    await page.getByLabel('Checkpoint of B').selectOption('9');
    await page.getByRole('button', { name: 'Compare', exact: true }).click();
    await expect(rowsOf(page, 'Modules')).toHaveCount(result!.rows.length, COMPILING);
    for (const { name, split, baseline, policy } of result!.rows) {
      await expect(rowsOf(page, 'Modules').filter({ hasText: name })).toContainText(
        name + split + count(baseline) + count(policy),
      );
    }
    await expectSound(page);
    await rowsOf(page, 'Modules').first().click();
    await expect(page.getByRole('dialog').getByRole('table', { name: 'Assembly' })).toBeVisible(COMPILING);
  });
});

test('runs are overlaid with one zoom, grouped by seed, told apart and exported', async ({ app, page, home }) => {
  await resize({ app, page }, 1100, 700);
  const configs = { 'a seed 0': {}, 'a seed 1': { seed: 1 }, b: { objective: 'object' as const } };
  for (const [index, [name, config]] of Object.entries(configs).entries()) {
    await recordedRun(path.join(home, 'runs', name), madeUpMetrics(101, index), config);
  }
  await visit(page, 'Compare runs');
  const chart = page.getByRole('figure', { name: 'Mean reward' });
  await expect(chart.locator('[data-series="a, mean of 2"]')).toBeVisible();
  await expect(chart.locator('.chart-series')).toHaveCount(2);
  await expect(chart.locator('.chart-band')).toHaveCount(1);
  await expectSound(page);

  await page.getByRole('checkbox', { name: 'Group seeds' }).uncheck();
  await expect(chart.locator('.chart-series')).toHaveCount(3);
  for (const key of ['Home', '+', '+']) await chart.getByRole('slider').press(key);
  const other = page.getByRole('slider', { name: 'Entropy cursor' });
  await expect(other).toHaveAttribute('aria-valuemax', '25');
  await expect(other).toHaveAttribute('aria-valuenow', '0');

  const downloads = tempFolder();
  await downloadInto(app, downloads);
  for (const [format, mark] of [
    ['SVG', '>a seed 1</text>'],
    ['PNG', 'IEND'],
  ]) {
    await page.getByRole('button', { name: 'Save Mean reward' }).click();
    await page.getByRole('menuitem', { name: `Save as ${format}` }).click();
    await expect
      .poll(() => readFile(path.join(downloads, `mean-reward.${format.toLowerCase()}`), 'latin1').catch(() => ''))
      .toContain(mark);
  }

  await page.getByRole('tab', { name: 'Config diff' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('Objective');
  await expect(page.getByRole('tabpanel')).not.toContainText('Sampler');
  await expectSound(page);
});
