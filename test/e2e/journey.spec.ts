import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { whittleOk } from '../support/cli';
import { tempFolder } from '../support/temp';
import { downloadInto, expect, expectAccessible, resize, test } from './support/app';

const COMPILING = { timeout: 120_000 };
const SUBSET = ['util/arena.cc.o', 'util/bloom.cc.o', 'util/coding.cc.o', 'util/logging.cc.o', 'util/status.cc.o'];

test('a first launch leads from the sample, through a subset and its training, to an exported policy', async ({
  app,
  page,
  home,
}) => {
  test.slow();
  await resize({ app, page }, 1100, 700);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const selection = page.getByRole('status').filter({ hasText: 'selected' });
  const list = path.join(tempFolder(), 'leveldb-subset.txt');

  await test.step('the sample, with one click', async () => {
    await expect(button('Search the sample')).toBeFocused();
    await page.getByRole('link', { name: 'Pick modules' }).click();
    await page.getByRole('button', { name: /^LevelDB/ }).click();
    await expect(selection).toContainText('37 of 37 modules', COMPILING);
  });

  await test.step('a subset by folder, size, pattern and tick', async () => {
    await page.getByRole('combobox', { name: 'Folder' }).selectOption('util/');
    await page.getByLabel('From (kB)').fill('8');
    await page.getByRole('radio', { name: 'Regex' }).click();
    await page
      .getByRole('textbox', { name: 'Name', exact: true })
      .fill('arena|bloom|coding|logging|status|crc|hash|builder');
    await expect(selection).toContainText('6 of 37 modules');
    await page.getByRole('checkbox', { name: 'Select util/crc32c.cc.o' }).click();
    await expect(selection).toContainText('5 of 37 modules');
    await expectAccessible(page);

    await button('Save').click();
    await page.getByLabel('Subset name').fill('utilities');
    await page.keyboard.press('Enter');
    await downloadInto(app, path.dirname(list));
    await button('Export list').click();
    await expect.poll(() => existsSync(list) && readFileSync(list, 'utf8')).toBe(`${SUBSET.join('\n')}\n`);

    const picked = path.join(tempFolder(), 'picked.csv');
    writeFileSync(picked, '\uFEFFModule;Hotness\r\ndb/db_impl.cc.o;9\r\ndb/gone.cc.o;1\r\n');
    await page.getByLabel('List of module names').setInputFiles(picked);
    await expect(selection).toContainText('1 of 37 modules');
    await expect(page.getByRole('main')).toContainText('db/gone.cc.o');
    await page.getByRole('button', { name: /^utilities/ }).click();
    await expect(selection).toContainText('5 of 37 modules');
  });

  await test.step('training, with both charts', async () => {
    await button('Set up experiment').click();
    await page.getByRole('textbox', { name: 'Steps' }).fill('2');
    await page.getByRole('textbox', { name: 'Name' }).fill('first');
    await button('Train').click();
    await expect(page.getByRole('main').getByText('Finished').first()).toBeVisible(COMPILING);
    for (const [name, series] of [
      ['Reward', 'Training mean'],
      ['Entropy', 'approx_entropy'],
    ]) {
      const chart = page.getByRole('figure', { name, exact: true });
      await chart.scrollIntoViewIfNeeded();
      await expect(chart).toContainText(series);
      await expect(chart.locator('.chart-series path').last()).toHaveAttribute('d', /^M[\d.,\s-]+(L[\d.,\s-]+){2}$/);
    }
  });

  const shown: Record<string, string[]> = {};
  await test.step('the module table', async () => {
    await page.getByRole('tab', { name: 'Modules' }).click();
    const table = page.getByRole('grid', { name: 'Modules' });
    await expect(table).toHaveAttribute('aria-rowcount', String(SUBSET.length + 1));
    for (const name of SUBSET)
      shown[name] = await table.getByRole('row').filter({ hasText: name }).getByRole('gridcell').allInnerTexts();
  });

  await test.step('an export, which gives the sizes that the table showed', async () => {
    const policy = path.join(tempFolder(), 'policy');
    await page.getByRole('tab', { name: 'Export' }).click();
    await page.getByLabel('Policy folder').fill(policy);
    await button('Export policy').click();
    await expect(page.getByText(/^Exported step/)).toBeVisible();
    expect(readFileSync(path.join(policy, 'model.tflite')).toString('latin1', 4, 8)).toBe('TFL3');

    const [run] = readdirSync(path.join(home, 'runs'));
    const { corpora } = JSON.parse(readFileSync(path.join(home, 'runs', run, 'config.json'), 'utf8'));
    const args = [
      'evaluate',
      '--policy',
      policy,
      '--corpus',
      corpora[0].path,
      '--subset',
      list,
      '--no-cache',
      '--json',
    ];
    const { modules } = JSON.parse(await whittleOk(args, { env: { WHITTLE_HOME: home } }));
    expect(modules).toHaveLength(SUBSET.length);
    for (const { name, baseline, policy: bytes } of modules) {
      expect(shown[name].slice(2, 4)).toEqual([baseline, bytes].map((size) => size.toLocaleString('en')));
    }
  });
});
