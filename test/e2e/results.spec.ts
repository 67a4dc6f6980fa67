import { readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { savePolicy } from '../../electron/policy/policy-file';
import { constantPolicy } from '../electron/policy/constant-policy';
import { whittleOk } from '../support/cli';
import { tempFolder } from '../support/temp';
import { tinyCorpus } from '../support/tiny-corpus';
import { tinyConfig } from '../support/trials';
import { downloadInto, expect, expectAccessible, resize, test } from './support/app';

test("a sweep's runs are tabulated, relocated, bundled and forked on a regression", async ({ app, page, home }) => {
  await resize({ app, page }, 1100, 700);
  const [cwd, corpus] = [tempFolder(), await tinyCorpus()];
  const cli = (...args: string[]) => whittleOk(args, { cwd, env: { WHITTLE_HOME: home } });
  const visit = (name: string) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const fill = (name: string, text: string) => page.getByRole('textbox', { name, exact: true }).fill(text);
  // To inline every call makes each of these modules larger.
  await savePolicy(path.join(cwd, 'eager'), constantPolicy(true));
  const settings = { learner: 'es', steps: 1, testShare: 0.25, hiddenUnits: undefined, initialPolicy: 'eager' };
  await writeFile(path.join(cwd, 'config.json'), JSON.stringify(tinyConfig(corpus, settings)));
  await cli('sweep', '--config', 'config.json', '--vary', 'es.sigma=0.01,0.02', '--seeds', '1', '--out', 'sweep');
  const run = 'es_sigma-0.01_seed-0';

  await test.step('Compare shows and saves the table of the command line', async () => {
    await visit('Runs');
    await expect(page.getByRole('row').filter({ hasText: 'Finished' })).toHaveCount(2);
    await visit('Compare runs');
    await page.getByRole('tab', { name: 'Table' }).click();
    await page.getByRole('combobox', { name: 'Baseline' }).selectOption('es, sigma=0.02');
    const report = ['report', 'sweep', '--baseline', 'es, sigma=0.02'];
    const line = /^ +es, .*/m.exec(await cli(...report))![0];
    const cells = page.getByRole('region', { name: 'Held-out modules' }).locator('tbody tr:first-child > *');
    await expect(cells).toHaveText(line.trim().split(/ {2,}/));
    await expectAccessible(page);
    await downloadInto(app, cwd);
    await button('LaTeX').click();
    const latex = await cli(...report, '--latex');
    await expect.poll(() => readFile(path.join(cwd, 'report.tex'), 'utf8').catch(() => '')).toBe(latex);
  });

  await test.step('a run is pointed at its moved corpus, bundled, and opened again', async () => {
    await rename(corpus, path.join(cwd, 'moved'));
    await page.getByRole('main').getByRole('link', { name: run }).click();
    await button('Locate it').click();
    await fill('Corpus folder', path.join(cwd, 'moved'));
    await button('Use this folder').click();
    await button(`Actions for ${run}`).click();
    await expect(page.getByText('is gone')).toHaveCount(0);
    await page.getByRole('menuitem', { name: 'Bundle' }).click();
    await fill('Folder', cwd);
    await fill('File name', 'run.tgz');
    await button('Bundle').click();
    await button('Done').click();
    await rename(path.join(cwd, 'moved'), path.join(cwd, 'gone'));
    await visit('Runs');
    await button('Open a bundle').click();
    await fill('Bundle', path.join(cwd, 'run.tgz'));
    await button('Open').click();
  });

  await test.step('one click moves its regressed test module into training', async () => {
    const { rows } = JSON.parse(await readFile(path.join(cwd, 'sweep', run, 'result.json'), 'utf8'));
    const { name } = rows.find(({ split }: { split: string }) => split === 'test');
    await page.getByRole('tab', { name: 'Modules' }).click();
    await page.getByRole('region', { name: 'Worst regressions' }).getByRole('button', { name }).click();
    await button('Fork and train on it').click();
    await expect(page.getByRole('heading', { name: `${run}, with ${name}` })).toBeVisible();
    await page.getByRole('tab', { name: 'Curves' }).click();
    await expect(page.getByText(`${name} was moved into training by choice`)).toBeVisible({ timeout: 90_000 });
  });
});
