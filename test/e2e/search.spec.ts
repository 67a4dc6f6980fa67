import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { project } from '../electron/corpus/record/project';
import { expect, expectAccessible, resize, test } from './support/app';

const LEDGER = 'test/electron/launcher/ledger';
const COMPILING = { timeout: 120_000 };

test('a recorded build is searched, explained, exported and searched again', async ({ app, page, home }) => {
  test.slow();
  const files = readdirSync(LEDGER).map((name) => [name, readFileSync(path.join(LEDGER, name), 'utf8')]);
  const { cwd, corpus, record, text } = project(Object.fromEntries(files));
  await record(`
    cc -Oz -DNDEBUG -c main.cpp accounts.cpp report.cpp checksum.c
    cc --driver-mode=g++ main.o accounts.o report.o checksum.o -o ledger
    cc -Oz main.c area.c twice.c -o area`);
  const plain = text('ledger').toLocaleString('en-US');
  await resize({ app, page }, 1100, 800);
  const main = page.getByRole('main');
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  const result = page.getByRole('region', { name: 'Result' });
  let tuned = '';

  await test.step('from the experiment form to a search of one program', async () => {
    await page.getByRole('link', { name: 'Pick modules' }).click();
    await page.getByRole('textbox', { name: 'Corpus folder' }).fill(corpus);
    await button('Open').click();
    await button('Set up experiment').click();
    await expect(main).toContainText('is a recorded build');
    await button('Set up search').click();
    await page.getByRole('checkbox', { name: 'Select all' }).click();
    await expect(button('Start search')).toBeDisabled();
    await page.getByRole('checkbox', { name: 'Select ledger' }).click();
    await page.getByText('More settings').click();
    await page.getByRole('textbox', { name: 'Trials a step' }).fill('0');
    await expect(main).toContainText('Trials a step: Enter more than 0.');
    await page.getByRole('textbox', { name: 'Trials a step' }).fill('2');
    await page.getByRole('textbox', { name: 'Steps' }).fill('2');
    await expectAccessible(page);
    await button('Start search').click();
  });

  await test.step('its size', async () => {
    await expect(page.getByRole('heading', { name: 'ledger search Finished' })).toBeVisible(COMPILING);
    await expect(result).toContainText(new RegExp(`ledger, tuned on it\\+[\\d.]+%${plain} → `));
    await expect(page.getByRole('figure', { name: 'Size of ledger' })).toContainText('Plain build');
    await expect(main).not.toContainText(/entropy|warm start|checkpoint|validation/i);
    await expectAccessible(page);
  });

  await test.step('from a function to a decision, and on to its subject', async () => {
    await page.getByRole('grid', { name: 'Program sizes' }).getByText('ledger').click();
    const functions = page.getByRole('grid', { name: 'Changed functions' });
    await expect(functions).toContainText('std::');
    await expect(functions).not.toContainText('_Z');
    await page.getByRole('searchbox', { name: 'Filter Changed functions' }).fill('larger');
    await functions.getByRole('button', { name: 'Decisions' }).dblclick();
    await functions.locator('.table-body .table-row').first().click();
    const heading = page.locator('.search-function h2');
    const subject = page.getByRole('list', { name: 'Decisions behind it' }).getByRole('link').first();
    const [callee, caller] = [await subject.innerText(), await heading.innerText()];
    await subject.click();
    await expect(heading).toHaveText(callee);
    await expect(page.getByRole('list', { name: 'Functions that its decisions bear on' })).toContainText(caller);
    await expectAccessible(page);
  });

  await test.step('the CMake recipe builds the size on the card', async () => {
    await tab('Export');
    await button('Export plan').click();
    await expect(page.getByText(/^Exported step/)).toBeVisible();
    await expectAccessible(page);
    const recipe = await page.getByRole('group', { name: 'CMake include commands' }).locator('pre').innerText();
    await execa('sh', ['-ec', recipe], { cwd });
    tuned = text('build-small/ledger').toLocaleString('en-US');
    await expect(page.getByRole('region', { name: 'Plan card' })).toContainText(`${plain} → ${tuned} bytes`);
  });

  await test.step('evaluate and refresh the plan', async () => {
    await button('Open in Policies').click();
    await expect(page.getByRole('grid', { name: 'Policies' })).toContainText(/plan–\+[\d.]+%its programs/);
    await tab('Evaluate');
    await button('Evaluate').click();
    await expect(main).toContainText(/All \d+ decisions of the plan apply/, COMPILING);
    await expect(page.getByRole('grid', { name: 'Program sizes' })).toContainText(`ledger${plain}${tuned}`);
    await button('Refresh by a search').click();
    await expect(page.getByRole('textbox', { name: 'Initial plan' })).toHaveValue(/ledger-search-\w+-plan$/);
    await expect(main).toContainText(corpus);
  });

  await test.step('search again from the run, with its settings', async () => {
    await page.getByRole('navigation').getByRole('link', { name: 'ledger search' }).click();
    await button('Actions for ledger search').click();
    await page.getByRole('menuitem', { name: 'Search again from this plan' }).click();
    await expect(page.getByRole('checkbox', { name: 'Select area' })).not.toBeChecked();
    await page.getByText('More settings').click();
    await page.getByRole('textbox', { name: 'Steps' }).fill('1');
    await button('Start search').click();
    await expect(page.getByRole('heading', { name: 'ledger search, again Finished' })).toBeVisible(COMPILING);
    const again = readdirSync(path.join(home, 'runs')).find((name) => name.includes('again'));
    const [first] = readFileSync(path.join(home, 'runs', again!, 'metrics.jsonl'), 'utf8').split('\n');
    expect(JSON.parse(first).programs_text.toLocaleString('en-US')).toBe(tuned);

    await page.getByRole('link', { name: 'Compare runs' }).click();
    await tab('Config diff');
    await expect(page.getByRole('grid', { name: 'Config differences' })).toContainText('Initial plan');
  });
});
