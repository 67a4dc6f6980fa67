// `npm run screenshots -- RUN...` retakes docs/images in the real window. A search has pictures of its own. Of the other runs,
// the first is drilled into, and its policy is compared with the second's. The runs are copied, so they stay as they are.
import { cp, mkdir, symlink } from 'node:fs/promises';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { homePath } from '../../electron/paths';
import { RunFolder } from '../../electron/training/folder/run-folder';
import { launchApp, resize } from '../e2e/support/launch';
import { tempFolder } from '../support/temp';

const IMAGES = 'docs/images';
const runs = process.argv.slice(2).map((root) => new RunFolder(root));
if (runs.length === 0) {
  console.error('Name one or more finished runs: npm run screenshots -- RUN...');
  process.exit(1);
}

const home = tempFolder();
/** What each path of this machine is shown as. */
const standIns: [string, string][] = [[home, '~/.local/share/whittle']];
const [searches, trainings]: string[][] = [[], []];
for (const run of runs) {
  const { corpora, learner } = await run.config();
  (learner === 'search' ? searches : trainings).push(path.basename(run.root));
  for (const corpus of corpora) standIns.push([corpus.path, `~/corpora/${path.basename(corpus.path)}`]);
  const compiler = (await run.setup())?.compiler.path;
  if (compiler) standIns.push([compiler, path.basename(compiler)]);
  await cp(run.root, path.join(home, 'runs', path.basename(run.root)), { recursive: true });
}
await mkdir(homePath('cache'), { recursive: true });
await symlink(homePath('cache'), path.join(home, 'cache'));

async function take(page: Page, name: string) {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(500);
  const shown = await page.evaluate((pairs) => {
    (document.activeElement as HTMLElement).blur();
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let text = texts.nextNode(); text; text = texts.nextNode()) {
      text.nodeValue = pairs.reduce((value, [real, standIn]) => value.replaceAll(real, standIn), text.nodeValue ?? '');
    }
    return document.body.innerText;
  }, standIns);
  const leak = /(?<![\w~./])\/(tmp|home|root|Users|work|private|var|mnt)\/\S*/.exec(shown);
  if (leak) throw new Error(`${name}.png would show ${leak[0]}.`);
  await page.screenshot({ path: `${IMAGES}/${name}.png` });
  console.error(`${IMAGES}/${name}.png`);
}

const launched = await launchApp({ home });
const { page } = launched;
const visit = (name: string) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
const grid = (name: string) => page.getByRole('grid', { name, exact: true });
const firstRow = (name: string) => grid(name).locator('.table-body .table-row').first();
const runRow = (name: string) =>
  grid('Runs')
    .getByRole('row')
    .filter({ has: page.getByText(name, { exact: true }) });

async function openRun(name: string) {
  await visit('Runs');
  await runRow(name).getByText(name, { exact: true }).click();
  await page.locator('.chart-series').first().waitFor();
}

async function showSearch(name: string) {
  await openRun(name);
  await take(page, 'search');

  await page.getByRole('tab', { name: 'Functions' }).click();
  await firstRow('Changed functions').click();
  await page.locator('.search-function h2').waitFor();
  await take(page, 'functions');
}

async function showTraining(names: string[]) {
  const [first, second] = names;
  await openRun(first);
  await take(page, 'run');

  await page.getByRole('tab', { name: 'Explain' }).click();
  await firstRow('Features').waitFor();
  await take(page, 'explain');

  await page.getByRole('tab', { name: 'Modules' }).click();
  await firstRow('Modules').waitFor();
  await take(page, 'modules');

  await page.getByRole('radio', { name: 'Train' }).click();
  await grid('Modules').getByRole('button', { name: 'Reward' }).click();
  await firstRow('Modules').click();
  await firstRow('Decisions').waitFor();
  await resize(launched, 1441, 1180);
  await take(page, 'module');

  await resize(launched, 1440, 900);
  await page.emulateMedia({ colorScheme: 'dark' });
  await firstRow('Functions').click();
  await page.getByRole('checkbox', { name: 'Disagreements' }).check();
  await page.getByRole('button', { name: 'What if' }).click();
  await page.locator('.inspect-verdict').waitFor();
  // A function that both compiles have fills both sides.
  await page.getByRole('dialog').locator('.table-body .table-row').filter({ hasNotText: '–' }).first().click();
  await take(page, 'what-if');
  await page.keyboard.press('Escape');

  await visit('Runs');
  for (const name of names) await runRow(name).getByRole('checkbox').check();
  await page.getByRole('button', { name: `Compare ${names.length}` }).click();
  await page.getByRole('radio', { name: 'Compiles' }).click();
  await page.locator('.chart-series').first().waitFor();
  await take(page, 'compare');

  await page.emulateMedia({ colorScheme: 'light' });
  await visit('Compare policies');
  await page.getByLabel('Policy A').selectOption({ label: first });
  await page.getByLabel('Policy B').selectOption({ label: second ?? first });
  if (!second) await page.getByLabel('Checkpoint of A').selectOption('0');
  await page.getByRole('button', { name: 'Compare', exact: true }).click();
  await firstRow('Modules').waitFor();
  await take(page, 'policies');
}

try {
  page.setDefaultTimeout(600_000);
  await resize(launched, 1440, 900);
  await page.emulateMedia({ colorScheme: 'light' });
  if (searches.length > 0) await showSearch(searches[0]);
  if (trainings.length > 0) await showTraining(trainings);
} finally {
  await launched.app.close();
}
