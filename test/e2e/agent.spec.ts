import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { shellAgent } from '../support/agents';
import { tempFolder } from '../support/temp';
import { tinyCorpus } from '../support/tiny-corpus';
import { expect, expectAccessible, test } from './support/app';

test('an agent runs only with consent, and is evaluated and traced', async ({ page }) => {
  const [main, folder] = [page.getByRole('main'), tempFolder()];
  const evaluate = async (line: string) => {
    await page.getByLabel('Policy command').fill(line);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toContainText(`The policy command, run in ${folder} runs a program`);
    expect(existsSync(path.join(folder, 'ran'))).toBe(false);
    await page.getByRole('button', { name: /^Allow/ }).click();
  };
  await page
    .getByRole('navigation')
    .getByRole('link', { name: /^Policies/ })
    .click();
  await page.getByRole('button', { name: 'Your own agent' }).click();
  await page.getByLabel('Run it in').fill(folder);
  await page.getByLabel('Corpus folder').fill(await tinyCorpus());

  await evaluate(shellAgent('echo "<b>no model</b>" >&2; exit 2'));
  await expect(page.getByRole('alert')).toContainText(/exited with code 2[^]*<b>no model<\/b>/);
  await evaluate(shellAgent(': > ran; echo 1'));
  await expect(page.getByRole('grid', { name: 'Evaluated modules' })).toContainText('d.o');
  await expect(main).toContainText('Worst regression');
  expect(existsSync(path.join(folder, 'ran'))).toBe(true);
  await expectAccessible(page);

  const [dialog, file] = [page.getByRole('dialog'), path.join(folder, 'trace.csv')];
  await page.getByRole('button', { name: 'Write a trace' }).click();
  await dialog.getByLabel('Flips in each module').fill('1');
  await dialog.getByLabel('File').fill(file);
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('of 4 modules, with 4 flips');
  expect(readFileSync(file, 'utf8')).toMatch(/^corpus,module,.*\n0,a.o,0,use/);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('trace.csv exists');
});
