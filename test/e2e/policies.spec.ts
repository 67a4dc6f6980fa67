import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { savePolicy } from '../../electron/policy/policy-file';
import { project } from '../electron/corpus/record/project';
import { constantPolicy } from '../electron/policy/constant-policy';
import { whittleOk } from '../support/cli';
import { SMALL_MODULES, smallCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import { tinyCorpus } from '../support/tiny-corpus';
import { expect, expectAccessible, resize, test } from './support/app';

async function expectSound(page: Page) {
  await expectAccessible(page);
  const overflowing = await page
    .locator('.screen-body, .tab-panel, .panel')
    .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.className));
  expect(overflowing).toEqual([]);
}

async function importPolicy(page: Page, folder: string) {
  await page.getByRole('dialog').getByLabel('Policy folder').fill(folder);
  await page.keyboard.press('Enter');
}

test('a checkpoint is exported, evaluated, imported and trained on', async ({ app, page, home }) => {
  const corpus = await smallCorpus();
  const env = { WHITTLE_HOME: home };
  await resize({ app, page }, 1100, 700);
  const openScreen = (name: string | RegExp) =>
    page.getByRole('navigation').getByRole('link', { name }).first().press('Enter');
  await openScreen(/^Policies/);
  await expect(page.getByRole('heading', { name: 'builtin:inlining' })).toBeVisible();
  await expectSound(page);

  const run = path.join(home, 'runs', 'small');
  const subset = path.join(tempFolder(), 'subset.txt');
  writeFileSync(subset, SMALL_MODULES.slice(5).join('\n'));
  await whittleOk(['train', '--corpus', corpus, '--subset', subset, '--out', run, '--steps', '1', '--jobs', '1'], {
    env,
  });
  const bestStep = JSON.parse(readFileSync(path.join(run, 'result.json'), 'utf8')).step;
  const out = path.join(tempFolder(), 'my policy');

  await test.step('export', async () => {
    await openScreen(/small/);
    await page.getByRole('tab', { name: 'Export' }).click();
    const card = page.getByRole('region', { name: 'Model card' });
    await expect(card.getByRole('rowheader', { name: /^Test/ })).toBeVisible();
    await page.getByLabel('Checkpoint', { exact: true }).selectOption(String(1 - bestStep));
    await expect(card).toContainText('No test figure');
    await expect(card.getByRole('rowheader')).toHaveText([/^Validation/]);

    await page.getByLabel('Policy folder').fill(run);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('alert')).toContainText('not a policy exported by Whittle');

    await savePolicy(out, constantPolicy(false));
    writeFileSync(path.join(out, 'model.tflite'), 'theirs');
    await page.getByLabel('Policy folder').fill(out);
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Keep it' }).click();
    expect(readFileSync(path.join(out, 'model.tflite'), 'latin1')).toBe('theirs');
    await page.getByRole('button', { name: 'Export policy' }).click();
    await page.getByRole('button', { name: 'Replace', exact: true }).click();
    await expect(page.getByText(`Exported step ${1 - bestStep}`)).toBeVisible();
    expect(readFileSync(path.join(out, 'model.tflite'), 'latin1')).toContain('TFL3');

    await expect(page.getByRole('group', { name: 'CMake commands' })).toContainText(`cc;--policy;${out};--`);
    await page.getByRole('checkbox', { name: 'Never worse' }).press('Space');
    await expect(page.getByRole('group', { name: 'CMake commands' })).toContainText(`cc;--policy;${out};--no-guard;--`);
    await page.getByRole('radio', { name: 'Built into LLVM' }).click();
    await expect(page.getByRole('group', { name: 'Built into LLVM commands' })).toContainText(
      'HEADER_INLINERSIZEMODEL',
    );
    await expectSound(page);
    await page.getByRole('button', { name: 'Open in Policies' }).press('Enter');
  });

  const evaluate = async () => {
    await page.getByRole('tab', { name: 'Evaluate' }).click();
    await page.getByLabel('Corpus folder').fill(corpus);
    await page.keyboard.press('Enter');
  };

  await test.step('evaluate', async () => {
    await expect(page.getByRole('heading', { name: 'my policy' })).toBeVisible();
    await expectSound(page);
    await evaluate();
    await expect(page.getByRole('region', { name: 'Modules' })).toContainText('10 rows', { timeout: 60_000 });
    const expected = JSON.parse(await whittleOk(['evaluate', '--policy', out, '--corpus', corpus, '--json'], { env }));
    for (const [label, { baseline, policy }] of [
      [/^Objects/, expected.total],
      [/^Linked, estimated/, expected.linked],
    ]) {
      await expect(page.locator('.stat', { hasText: label })).toContainText(
        `${baseline.toLocaleString('en')} → ${policy.toLocaleString('en')}`,
      );
    }
    await expectSound(page);
  });

  const gift = path.join(tempFolder(), 'gift');
  await test.step('import', async () => {
    cpSync(path.join(out, 'model.tflite'), path.join(gift, 'model.tflite'));
    await page.getByRole('button', { name: 'Import a policy' }).press('Enter');
    await importPolicy(page, gift);
    await expect(page.getByRole('alert')).toContainText('has no output_spec.json');
    await expectSound(page);

    writeFileSync(
      path.join(gift, 'policy.json'),
      readFileSync(path.join(out, 'policy.json'), 'utf8').replace('callee_users', 'moon_phase'),
    );
    await importPolicy(page, gift);
    await expect(page.getByRole('heading', { name: 'gift' })).toBeVisible();
    await evaluate();
    await expect(page.getByRole('alert')).toContainText(/policy has: moon_phase.*compiler has: callee_users/s, {
      timeout: 60_000,
    });
  });

  await test.step('remove, undo, and go on training', async () => {
    await page.getByRole('button', { name: 'Remove from list' }).press('Enter');
    await expect(page.getByRole('heading', { name: 'my policy' })).toBeVisible();
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(page.getByRole('heading', { name: 'gift' })).toBeVisible();
    await page.getByRole('button', { name: 'Go on training' }).press('Enter');
    await expect(page.getByRole('heading', { name: 'New experiment' })).toBeVisible();
    await expect(page.getByRole('textbox', { name: 'Initial policy' })).toHaveValue(gift);
  });
});

test("another tool's combined model is imported, evaluated and offered as a start", async ({ page }) => {
  const folder = path.resolve('test/fixtures/converted/combined');
  const corpus = await tinyCorpus();
  await page
    .getByRole('navigation')
    .getByRole('link', { name: /^Policies/ })
    .press('Enter');
  await page.getByRole('button', { name: 'Import a policy' }).first().press('Enter');
  await importPolicy(page, folder);
  await expect(page.getByRole('alert')).toContainText('combines several models');
  await importPolicy(page, `${folder}@first`);
  await expect(page.getByRole('region', { name: 'TFLite model' })).toContainText('“first” answers');
  await expect(page.getByRole('radio')).toHaveCount(3);
  await expectSound(page);

  await page.getByRole('tab', { name: 'Evaluate' }).click();
  await page.getByLabel('Corpus folder').fill(corpus);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Modules' })).toContainText('4 rows', { timeout: 60_000 });
  await page.getByRole('button', { name: 'Go on training' }).press('Enter');
  await expect(page.getByRole('textbox', { name: 'Initial policy' })).toHaveValue(`${folder}@first`);
  await page.getByLabel('Learner', { exact: true }).selectOption('dqn');
  await expect(page.getByText(/^dqn answers some decisions[^;]*$/)).toBeVisible();
});

test('the built-in policy is tried on a corpus in one click, and exported', async ({ app, page }) => {
  const { corpus, record } = project();
  await record('cc -Oz -c main.c area.c twice.c; cc main.o area.o twice.o -o app');
  await resize({ app, page }, 1100, 800);
  await page.getByRole('link', { name: 'Pick modules' }).click();
  await page.getByRole('textbox', { name: 'Corpus folder' }).fill(corpus);
  await page.getByRole('button', { name: 'Open', exact: true }).click();
  await page.getByRole('button', { name: 'Try the built-in policy' }).click();
  await expect(page.getByRole('grid', { name: 'Program sizes' })).toContainText('app', { timeout: 60_000 });

  const compiler = page.getByRole('textbox', { name: 'Compiler' });
  await compiler.fill('clang-19');
  await page.reload();
  await page.getByRole('tab', { name: 'Evaluate' }).click();
  await expect(compiler).toHaveValue('clang-19');

  await page.getByRole('tab').first().click();
  await expect(page.getByRole('region', { name: 'Model card' })).toContainText(/astyleC\+\+\+[\d.]+%/);
  await page.getByRole('button', { name: 'Export…' }).click();
  await importPolicy(page, path.join(tempFolder(), 'my copy'));
  await expect(page.getByRole('heading', { name: 'my copy' })).toBeVisible();
  await page.getByRole('radio', { name: 'TFLite' }).click();
  await expect(page.getByRole('main')).toContainText('-ml-advisor-size-increase-threshold=8');
});
