import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { runConfigSchema } from '../../electron/training/folder/config-schema';
import { RunFolder } from '../../electron/training/folder/run-folder';
import { tempFolder } from '../support/temp';
import { TINY_FLAGS, tinyCorpus } from '../support/tiny-corpus';
import { leftoversIn, tinyConfig } from '../support/trials';
import { expect, expectAccessible, launchApp, resize, test } from './support/app';

const TRAINING = { timeout: 60_000 };
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const openRun = (page: Page) =>
  page
    .getByRole('navigation')
    .getByRole('link', { name: /theirs/ })
    .click();

test("someone else's run asks for consent, then outlives a renderer crash and the window closing", async ({
  home,
}, info) => {
  process.env.WHITTLE_HOME = home;
  const [corpus, scratch, report] = [await tinyCorpus(), tempFolder(), path.join(tempFolder(), 'report')];
  writeFileSync(
    path.join(corpus, 'a.o.cmd'),
    [...TINY_FLAGS, '-ftime-report', '-mllvm', `-info-output-file=${report}`].join('\0'),
  );
  const config = runConfigSchema.parse(
    tinyConfig(corpus, { learner: 'ppo', steps: 1e5, cache: false, validationShare: 0 }),
  );
  const run = await RunFolder.create(path.join(home, 'runs', 'theirs'), config);
  await run.writeStatus({ ...(await run.status()), state: 'paused', activity: 'Paused' });
  const steps = async () => (await run.metrics()).length;
  const launch = () => launchApp({ home, env: { TMPDIR: scratch } });

  const first = await launch();
  try {
    const { app, page } = first;
    await resize(first, 1100, 700);
    await openRun(page);
    await button(page, 'Resume').click();
    await expect(page.getByRole('dialog')).toContainText(`-mllvm -info-output-file=${report}`);
    await expect(button(page, 'Do not run')).toBeFocused();
    await expectAccessible(page);
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: info.outputPath(`consent-${colorScheme}.png`) });
    }
    await page.keyboard.press('Enter');
    await expect(page.getByText('consent was not given').first()).toBeVisible();
    expect([existsSync(report), (await run.status()).state]).toEqual([false, 'paused']);

    await button(page, 'Resume').click();
    await button(page, 'Allow').click();
    await expect.poll(steps, TRAINING).toBeGreaterThan(0);
    expect(readFileSync(report, 'utf8')).toContain('Total Execution Time');

    const { pid } = await run.status();
    const text = await app.evaluate(async ({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      const reloaded = new Promise((resolve) => webContents.once('did-finish-load', () => resolve(0)));
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      await reloaded;
      return webContents.executeJavaScript(`new Promise((resolve) => setInterval(() => {
        if (document.body.innerText.includes('theirs')) resolve(document.body.innerText);
      }, 50))`);
    });
    expect(text).toContain('theirs');
    await expect.poll(steps, TRAINING).toBeGreaterThan(await steps());
    expect(await run.status()).toMatchObject({ state: 'running', pid });

    const closed = app.waitForEvent('close');
    await app.evaluate(({ BrowserWindow, app: electron }) => {
      BrowserWindow.getAllWindows()[0].close();
      if (process.platform === 'darwin') electron.quit();
    });
    await closed;
  } finally {
    await first.app.close();
  }
  expect((await run.status()).state).toBe('paused');
  expect(await leftoversIn(scratch)).toEqual([]);

  const { app, page } = await launch();
  try {
    const before = await steps();
    await openRun(page);
    await button(page, 'Resume').click();
    await expect.poll(steps, TRAINING).toBeGreaterThan(before);
    await button(page, 'Stop').click();
    await expect.poll(async () => (await run.status()).state, TRAINING).toBe('finished');
    expect((await run.metrics()).map(({ step }) => step)).toEqual([...Array(await steps()).keys()]);

    const refusal = await page.evaluate(
      () =>
        new Promise((resolve) => {
          globalThis.whittle.listen((reply) => reply.id === 1 && resolve(reply.message));
          globalThis.whittle.send({ kind: 'call', id: 1, name: 'runs.add', input: { path: 'x'.repeat(2 ** 26) } });
        }),
    );
    expect(refusal).toContain('over the limit of 64 MiB');
  } finally {
    await app.close();
  }
});
