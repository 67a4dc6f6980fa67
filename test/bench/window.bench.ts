// The scale of the real window. `--curves`, `--table`, `--rewards` or `--training` runs one part, and
// `--once` measures each case once.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { writeJson } from '../../electron/files';
import { Random } from '../../shared/random';
import { compare } from '../../shared/reward';
import { quantile } from '../../shared/statistics';
import { launchApp, type Launched, resize } from '../e2e/support/launch';
import { madeUpMetrics, recordedRun } from '../support/recorded-run';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

const RUNS = 10;
const STEPS = 100_000;
const MODULES = 30_000;
const TRAINING_SECONDS = 45;
const REPEATS = process.argv.includes('--once') ? 1 : 7;

type Row = Table['rows'][number];

function row(name: string, times: number[], target: number | string): Row {
  return {
    case: name,
    'median (ms)': Math.round(quantile(times, 0.5)),
    'worst (ms)': Math.round(Math.max(...times)),
    'target (ms)': target,
  };
}

async function repeated(measure: (round: number) => Promise<number>): Promise<number[]> {
  const times = [];
  for (let round = 0; round < REPEATS; round++) times.push(await measure(round));
  return times;
}

async function inWindow(home: string, measure: (launched: Launched) => Promise<Row[]>): Promise<Row[]> {
  const launched = await launchApp({ home });
  try {
    await resize(launched, 1440, 900);
    return await measure(launched);
  } finally {
    await launched.app.close();
  }
}

/** From the input event that `act` sends until the frame after the one in which the page's `watched` parts changed as expected. */
async function timeFrom(
  page: Page,
  event: string,
  act: () => Promise<unknown>,
  watched: string,
  count = 1,
): Promise<number> {
  const probe = await page.evaluateHandle(
    ([name, selector, least]) => {
      const parts = () => [...document.querySelectorAll(selector)].map((part) => part.outerHTML);
      const frame = () => new Promise(requestAnimationFrame);
      const before = new Set(parts());
      const elapsed = new Promise<Event>((resolve) =>
        addEventListener(name, resolve, { once: true, capture: true }),
      ).then(async (sent) => {
        let changed = 0;
        while (changed < least) {
          if (performance.now() - sent.timeStamp > 30_000) {
            throw new Error(`After ${name}, ${changed} of ${least} ${selector} changed.`);
          }
          await frame();
          changed = parts().filter((part) => !before.has(part)).length;
        }
        await frame();
        return performance.now() - sent.timeStamp;
      });
      return { elapsed };
    },
    [event, watched, count] as const,
  );
  await act();
  const elapsed = await probe.evaluate((started) => started.elapsed);
  console.error(`${event}: ${Math.round(elapsed)} ms`);
  await page.waitForTimeout(300);
  return elapsed;
}

async function curves(): Promise<Row[]> {
  const home = tempFolder();
  for (let seed = 0; seed < RUNS; seed++) {
    // The split seed keeps the runs from being grouped into one curve.
    await recordedRun(path.join(home, 'runs', `run-${seed}`), madeUpMetrics(STEPS, seed), { splitSeed: seed });
  }
  const launch = performance.now();
  return inWindow(home, async ({ page }) => {
    const link = (name: string) => page.getByRole('navigation').getByRole('link', { name, exact: true });
    await page
      .locator('.sidebar-run')
      .nth(RUNS - 1)
      .waitFor({ timeout: 120_000 });
    const indexed = performance.now() - launch;
    await link('Compare runs').click();
    await page.getByRole('button', { name: 'Choose runs' }).click();
    await page.getByRole('checkbox', { name: 'Select all' }).check();
    await page.getByRole('button', { name: `Compare ${RUNS} runs` }).click();
    await page
      .locator('.chart')
      .first()
      .locator('.chart-series')
      .nth(RUNS - 1)
      .waitFor({ timeout: 60_000 });
    const lines = RUNS * (await page.locator('.chart').count());
    const drawn = await repeated(async () => {
      await link('Whittle').click();
      await page.reload();
      await page
        .locator('.sidebar-run')
        .nth(RUNS - 1)
        .waitFor();
      return timeFrom(page, 'click', () => link('Compare runs').click(), '.chart-series', lines);
    });
    const box = (await page.locator('.chart-cursor-layer').first().boundingBox())!;
    const zoomed = await repeated(async (round) => {
      await page.mouse.move(box.x + box.width * 0.05, box.y + 50);
      await page.mouse.down();
      await page.mouse.move(box.x + box.width * (0.95 - round / 10), box.y + 50);
      await page.waitForTimeout(200);
      return timeFrom(page, 'pointerup', () => page.mouse.up(), '.chart-series', lines);
    });
    return [
      row(`launch and list ${RUNS} runs of ${STEPS} steps that were never seen before`, [indexed], 'none'),
      row(`open them in a fresh page and draw ${lines} curves`, drawn, 1000),
      row('zoom all the charts', zoomed, 100),
    ];
  });
}

function moduleNames(): string[] {
  const random = new Random('names');
  return Array.from({ length: MODULES }, (_, index) => `part${random.below(1000)}_file${index}.cc.o`);
}

/** Sorts by name and by a number in turn. */
async function sortAndFilter(page: Page, what: string): Promise<Row[]> {
  await page.locator(`[aria-rowcount="${MODULES + 1}"]`).waitFor({ timeout: 120_000 });
  const header = (kind: string) => page.locator(`[role="columnheader"]${kind} button`).first();
  const headers = [header(':not(.numeric)'), header('.numeric')];
  const sorted = await repeated((round) =>
    timeFrom(page, 'click', () => headers[(round + 1) % 2].click(), '.table-body'),
  );
  const filter = page
    .getByRole('searchbox')
    .or(page.getByRole('textbox', { name: 'Name', exact: true }))
    .first();
  const filtered = await repeated((round) =>
    timeFrom(page, 'input', () => filter.fill(`file${round + 1}`), '.table-body'),
  );
  return [row(`sort ${what}`, sorted, 100), row('filter them', filtered, 100)];
}

async function table(): Promise<Row[]> {
  const corpus = tempFolder();
  const random = new Random('modules');
  const modules = moduleNames();
  for (const name of modules) {
    await writeFile(path.join(corpus, `${name}.cmd`), '-cc1\0-Oz\0');
    await writeFile(
      path.join(corpus, `${name}.bc`),
      Buffer.concat([Buffer.from('BC\xc0\xde', 'latin1'), Buffer.alloc(20 + random.below(2000))]),
    );
  }
  await writeJson(path.join(corpus, 'corpus_description.json'), { has_thinlto: false, modules });
  return inWindow(tempFolder(), async ({ page }) => {
    await page.getByRole('navigation').getByRole('link', { name: 'Corpus' }).click();
    await page.getByLabel('Corpus folder').fill(corpus);
    await page.keyboard.press('Enter');
    return sortAndFilter(page, `a corpus of ${MODULES} modules`);
  });
}

async function rewards(): Promise<Row[]> {
  const home = tempFolder();
  const random = new Random('rewards');
  const run = await recordedRun(path.join(home, 'runs', 'wide'), madeUpMetrics(1));
  const rows = moduleNames().map((name) => {
    const baseline = 1000 + random.below(50_000);
    const policy = Math.round(baseline * (0.95 + random.normal() / 20));
    return { corpus: 0, name, split: 'train', ...compare(baseline, policy), best: policy, decisions: 1 };
  });
  await writeJson(run.file('modules', '0.json'), { version: 1, step: 0, rows });
  return inWindow(home, async ({ page }) => {
    await page.locator('.sidebar-run').click();
    await page.getByRole('tab', { name: 'Modules' }).click();
    return sortAndFilter(page, `the rewards of ${MODULES} modules`);
  });
}

function training(): Promise<Row[]> {
  return inWindow(tempFolder(), async ({ app, page }) => {
    await page.getByRole('button', { name: 'Train on the sample' }).click();
    await page.getByRole('button', { name: 'Pause' }).waitFor({ timeout: 180_000 });
    const stalls = await app.evaluate(async (_electron, seconds) => {
      const gaps: number[] = [];
      const end = performance.now() + seconds * 1000;
      while (performance.now() < end) {
        const before = performance.now();
        await new Promise((resolve) => setTimeout(resolve, 5));
        gaps.push(Math.max(0, performance.now() - before - 5));
      }
      return gaps;
    }, TRAINING_SECONDS);
    await page.getByRole('figure', { name: 'Reward', exact: true }).waitFor({ timeout: 180_000 });
    await page.getByRole('button', { name: 'Pause' }).click();
    await page.getByRole('button', { name: 'Resume' }).waitFor({ timeout: 60_000 });
    return [
      row(`main-process stall over ${TRAINING_SECONDS} s of training on every core, with the run open`, stalls, 50),
    ];
  });
}

export default async function window(flags: string[]): Promise<Table> {
  const rows = [];
  const parts = Object.entries({ curves, table, rewards, training });
  const named = parts.filter(([name]) => flags.includes(`--${name}`));
  for (const [, part] of named.length > 0 ? named : parts) rows.push(...(await part()));
  return { title: 'The real window, at 1440×900', rows };
}
