import { recordedProgram } from '../electron/profile/program';
import { expect, expectAccessible, resize, test } from './support/app';

test('a recorded program is profiled and trained on, and its hot functions show before and after', async ({
  app,
  page,
}) => {
  test.slow();
  await resize({ app, page }, 900, 800);
  const { corpus } = await recordedProgram();
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const [main, functions] = [page.getByRole('main'), page.getByRole('grid', { name: 'Hot functions' })];

  await page.getByRole('link', { name: 'Profile', exact: true }).click();
  await page.getByRole('textbox', { name: 'Recorded build' }).fill(corpus);
  await expect(page.getByRole('combobox', { name: 'Executable' })).toContainText('app');
  await page.getByRole('textbox', { name: 'Arguments' }).fill('20000');
  await expectAccessible(page);
  await button('Profile').click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Allow/ })
    .click();
  await expect(main).toContainText('2 hot functions in 1 module', { timeout: 60_000 });
  await page.reload();
  await expect(functions).toContainText(/mix.*look/);

  await button('Train').click();
  await expect(functions).toContainText(/LLVM.*Policy.*mix/, { timeout: 120_000 });
  await button('Stop').click();
  await expect(page.getByRole('region', { name: 'Result' })).toContainText(/Whole program.* → /, { timeout: 60_000 });
  await expectAccessible(page);
  await page.getByRole('tab', { name: 'Export' }).click();
  await expect(page.getByRole('region', { name: 'Model card' })).toContainText('Whole program');
});
