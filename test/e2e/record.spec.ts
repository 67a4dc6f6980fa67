import { project } from '../electron/corpus/record/project';
import { expect, expectAccessible, resize, test } from './support/app';

test('a build is recorded under consent, and a run on it reports the real link', async ({ app, page }) => {
  test.slow();
  await resize({ app, page }, 1200, 900);
  const { cwd, text } = project({ Makefile: 'app: main.o area.o twice.o\n\t$(CC) $(LDFLAGS) $^ -o $@\n' });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const main = page.getByRole('main');

  await page.getByRole('link', { name: 'Record', exact: true }).click();
  await page.getByRole('textbox', { name: 'Project folder' }).fill(`${cwd}/nowhere`);
  await expect(main).toContainText('There is no folder at');
  await page.getByRole('textbox', { name: 'Project folder' }).fill(cwd);
  await page.getByRole('textbox', { name: 'More arguments' }).fill('LDFLAGS=-fuse-ld=lld');
  await expect(page.getByRole('group', { name: 'the recording commands' })).toContainText(/make .*cc --record .*lld/s);
  await expectAccessible(page);
  await button('Build and record').click();
  await expect(page.getByRole('dialog')).toContainText("runs the project's own code");
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Allow/ })
    .click();
  await expect(main).toContainText('Recorded 3 modules and 1 program', { timeout: 60_000 });

  await button('Open corpus').click();
  await expect(main).toContainText('3 of 3 modules selected');
  const size = text('app').toLocaleString('en-US');
  await expect(page.getByRole('grid', { name: 'Programs' })).toContainText(`appExecutableno LTOlld${size}3`);
  await expectAccessible(page);

  await button('Set up experiment').click();
  await page.getByRole('textbox', { name: 'Steps' }).fill('2');
  await expect(main).toContainText('The real links choose the best checkpoint');
  const other = project({ 'other.c': 'int main(int argc, char **argv) { return argc * 3; }' });
  await other.record('cc -Oz -c other.c; cc -fuse-ld=lld other.o -o other');
  await button('Add a test project').click();
  await page.getByRole('menuitem', { name: 'A corpus folder…' }).click();
  await page.getByRole('textbox', { name: 'Corpus folder' }).fill(other.corpus);
  await button('Add').click();
  await expect(page.getByRole('region', { name: 'Test projects' })).toContainText(other.corpus);
  await button('Train').click();
  await expect(main.getByText('Finished').first()).toBeVisible({ timeout: 120_000 });
  await expect(page.getByRole('region', { name: 'Result' })).toContainText(new RegExp(`app, tuned on it.*${size} → `));
  await expect(page.getByRole('region', { name: 'Result' })).toContainText(
    new RegExp(`held-out project.*${other.text('other').toLocaleString('en-US')} → `),
  );
  await expect(page.getByRole('figure', { name: 'Size of the programs' })).toContainText('Plain build');
  await expectAccessible(page);
  await page.getByRole('tab', { name: 'Export' }).click();
  await expect(page.getByRole('region', { name: 'Model card' })).toContainText(
    `tuned on this program, so not held out${size} → `,
  );
  await expect(page.getByRole('region', { name: 'Model card' })).toContainText('of mon corpus é, a held-out project');
  await button('Export policy').click();
  await expect(page.getByText(/^Exported step/)).toBeVisible();
  await page.getByRole('link', { name: 'Policies', exact: true }).click();
  await page.getByRole('tab', { name: 'Evaluate' }).click();
  await button('Evaluate').click();
  await expect(page.getByRole('grid', { name: 'Program sizes' })).toContainText(`app${size}`, { timeout: 60_000 });
});
