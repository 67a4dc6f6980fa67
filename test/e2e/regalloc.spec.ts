import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { recordedRun } from '../support/recorded-run';
import { tempFolder } from '../support/temp';
import { crowdedCorpus } from '../support/tiny-corpus';
import { expect, expectAccessible, resize, test } from './support/app';

test('an eviction policy is trained against a command, which is tried first', async ({ app, page, home }, info) => {
  await resize({ app, page }, 900, 700);
  const main = page.getByRole('main');
  const script = path.join(tempFolder(), 'cost.cjs');
  writeFileSync(script, "console.log(require('fs').statSync(process.argv[2] + '/d.o.bc.o').size)");
  await recordedRun(path.join(home, 'runs', 'model'), [], {
    corpora: [{ path: await crowdedCorpus() }],
    learner: 'es',
    es: { directions: 1 },
  });
  await page.getByRole('navigation').getByRole('link', { name: 'Runs', exact: true }).click();
  await main.getByRole('button', { name: 'Actions for model' }).click();
  await page.getByRole('menuitem', { name: 'Clone' }).click();

  await page.getByRole('combobox', { name: 'Problem' }).selectOption('eviction');
  await expect(page.getByText('rests on guessed frequencies')).toBeVisible();
  await page.getByRole('textbox', { name: 'Steps' }).fill('1');
  await page.getByRole('radio', { name: 'A command' }).click();
  await expect(page.getByRole('combobox', { name: 'Sampler' })).toHaveValue('whole');

  const tryCommand = async (line: string) => {
    await page.getByRole('textbox', { name: 'Command', exact: true }).fill(line);
    await main.getByRole('button', { name: 'Try the command' }).click();
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^(Run|Allow|Trust)/ })
      .click();
  };
  await tryCommand(`"${process.execPath}" missing.js`);
  await expect(page.getByRole('alert')).toContainText('Cannot find module');
  await tryCommand(`"${process.execPath}" "${script}"`);
  await expect(page.getByText(/own code costs \d+/)).toBeVisible();
  await expectAccessible(page);
  await page.getByText(/own code costs \d+/).scrollIntoViewIfNeeded();
  await page.screenshot({ path: info.outputPath('form.png') });

  await main.getByRole('button', { name: 'Train', exact: true }).click();
  await expect(main.getByText('Finished').first()).toBeVisible({ timeout: 90_000 });
  await expect(main.getByText('Command reward').first()).toBeVisible();
  await page.screenshot({ path: info.outputPath('run.png') });
});
