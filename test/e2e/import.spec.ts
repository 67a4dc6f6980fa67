import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { tempFolder } from '../support/temp';
import { expect, expectAccessible, resize, test } from './support/app';

const SOURCE =
  'int sink(int); static int twice(int x) { return 2 * sink(x); } int f(int x) { return twice(x) + twice(x + 1); }';

/** A project that is set up for GCC with no optimization, as `compile_commands.json` lists it. */
function project(files: Record<string, string>): string {
  const directory = tempFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(directory, name), text);
  const entries = Object.keys(files).map((file) => ({
    directory,
    file,
    command: `gcc -fconserve-stack -c ${file}`,
  }));
  writeFileSync(path.join(directory, 'compile_commands.json'), JSON.stringify(entries));
  return path.join(directory, 'compile_commands.json');
}

test('an import is cancelled, then makes a corpus whose faults and flag rules show in the window', async ({
  app,
  page,
}) => {
  await resize({ app, page }, 900, 700);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const main = page.getByRole('main');
  const input = page.getByRole('textbox', { name: 'compile_commands.json' });
  const out = path.join(tempFolder(), 'mon corpus');
  await page.getByRole('link', { name: 'Bring your own code' }).click();
  await page.getByRole('textbox', { name: 'New corpus folder' }).fill(out);

  await test.step('cancel', async () => {
    await input.fill(project(Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`f${index}.c`, SOURCE]))));
    await button('Make corpus').click();
    await expect(main).toContainText(/[1-9]\d* (of|\/) 2,000/);
    await button('Cancel').click();
    await expect(button('Make corpus')).toBeEnabled();
    await expect.poll(() => existsSync(out)).toBe(false);
  });

  await test.step('import', async () => {
    const commands = project({
      'a.c': SOURCE,
      'b.c': SOURCE,
      'table.c': 'const int table[] = {1};',
      'broken.c': 'int f( {',
    });
    await input.fill(commands);
    await expectAccessible(page);
    await button('Make corpus').click();
    await button('Import at -Oz').click({ timeout: 60_000 });
    await expect(main).toContainText(`Made a corpus of 3 modules${out}-Oz`);
    await expect(main).toContainText('clang does not take -fconserve-stack');
    await expect(main).toContainText('1 module. No calls to decide on');
    await expect(page.getByRole('grid', { name: 'Skipped files' })).toContainText(/broken\.c.*clang cannot compile it/);
    await expectAccessible(page);
    expect(readdirSync(path.dirname(commands))).toHaveLength(5);
  });

  await test.step('a damaged module, and flag rules', async () => {
    writeFileSync(path.join(`${out}-Oz`, 'b.c.o.cmd'), '');
    await button('Open corpus').click();
    await expect(main).toContainText('b.c.o: its .cmd file is empty');
    await expect(main).toContainText('2 of 2 modules selected');

    await button('Flag rules').click();
    const flags = page.getByRole('group', { name: 'flags' });
    await expect(flags).toContainText(/-Oz .*-ferror-limit 19/);
    await page.getByRole('textbox', { name: 'Add' }).fill('-ffunction-sections');
    await page.getByRole('textbox', { name: 'Replace' }).fill('-ferror-limit=3');
    await button('Apply').click();
    await expect(flags).toContainText(/-ferror-limit 3 .*-ffunction-sections/);
    await expectAccessible(page);
  });
});
