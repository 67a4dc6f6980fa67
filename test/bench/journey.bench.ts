// What a new user gets by clicking in the real window, each time with an empty data folder and so a cold cache.
// `--es` or `--default` runs one part; `--smoke` runs it at a size that only shows that the benchmark works.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { RunFolder } from '../../electron/training/folder/run-folder';
import type { Comparison } from '../../shared/reward';
import { launchApp, resize } from '../e2e/support/launch';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

const ES_SUBSET = ['db/log_reader', 'table/format', 'table/block_builder', 'util/arena', 'util/logging', 'util/status'];
const WANTED_SAVING = 0.03;
const LONG = { timeout: 600_000 };

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
const click = (page: Page, name: string): Promise<void> => page.getByRole('button', { name, exact: true }).click(LONG);
const fill = (page: Page, name: string, text: string): Promise<void> =>
  page.getByRole('textbox', { name, exact: true }).fill(text);

async function inNewWindow<T>(drive: (page: Page, startedRun: () => Promise<RunFolder>) => Promise<T>): Promise<T> {
  const home = tempFolder();
  const launched = await launchApp({ home });
  async function startedRun(): Promise<RunFolder> {
    await launched.page.getByRole('tab', { name: 'Curves' }).waitFor(LONG);
    const [name] = readdirSync(path.join(home, 'runs')).filter((entry) => !entry.startsWith('.'));
    return new RunFolder(path.join(home, 'runs', name));
  }
  try {
    await resize(launched, 1440, 900);
    return await drive(launched.page, startedRun);
  } finally {
    await launched.app.close();
  }
}

async function hasEnded(run: RunFolder): Promise<boolean> {
  const { state, error } = await run.status();
  if (state === 'failed' || state === 'interrupted') throw new Error(`The run is ${state}. ${error ?? ''}`);
  return state === 'finished';
}

function wholeCorpusEs(smoke: boolean): Promise<Table> {
  const subset = ES_SUBSET.slice(smoke ? -2 : 0);
  return inNewWindow(async (page, startedRun) => {
    await page.getByRole('link', { name: 'Pick modules' }).click();
    await page.getByRole('button', { name: /^LevelDB/ }).click();
    await page.getByRole('radio', { name: 'Regex' }).click(LONG);
    await fill(page, 'Name', `^(${subset.join('|')})\\.`);
    await click(page, 'Set up experiment');
    await page.getByRole('radio', { name: /^ES, whole corpus/ }).click();
    await fill(page, 'Steps', smoke ? '1' : '');
    await fill(page, 'Minutes', '1.5');
    // With no held-out modules, all the time goes to the subset, and the subset chooses the checkpoint.
    await page.getByText('More settings').click();
    await fill(page, 'Validation share', '0');
    await fill(page, 'Test share', '0');
    await click(page, 'Train');

    const run = await startedRun();
    while (!(await hasEnded(run))) await setTimeout(500);
    const { step, seconds, compiles } = await run.status();
    const { modules, total, linked } = (await run.result())!.splits.train!;
    const row = (size: string, { baseline, policy, reward }: Comparison) => ({
      Size: size,
      '-Oz (bytes)': baseline,
      'Policy (bytes)': policy,
      Saved: percent(reward),
    });
    return {
      title:
        `ES with the whole-corpus sampler, measured on the ${modules} modules that it trained on (${subset.join(', ')}): ` +
        `${step} steps and ${compiles} compiles in ${Math.round(seconds)} s`,
      rows: [row('objects', total), row('linked', linked)],
    };
  });
}

function timeDefaultRun(seed: number, wanted: number) {
  return inNewWindow(async (page, startedRun) => {
    // The welcome screen's button takes seed 0. The form's builds the same sample and has the same defaults.
    if (seed > 0) {
      await page.getByRole('link', { name: 'Set up an experiment' }).click();
      await page.getByText('More settings').click();
      await fill(page, 'Seed', String(seed));
    }
    const train = page.getByRole('button', { name: seed > 0 ? 'Train' : 'Train on the sample', exact: true });
    await train.click({ trial: true });
    const clickedAt = performance.now();
    const elapsed = (): number => (performance.now() - clickedAt) / 1000;
    await train.click();
    const run = await startedRun();
    const sampleSeconds = elapsed();
    for (;;) {
      const ended = await hasEnded(run);
      const reached = (await run.metrics()).find(
        ({ validation_linked: saved }) => saved !== undefined && saved >= wanted,
      );
      if (reached || ended) {
        const seconds = reached ? elapsed() : Infinity;
        if (!ended) await click(page, 'Pause').then(() => page.getByRole('button', { name: 'Resume' }).waitFor(LONG));
        return { seed, sampleSeconds, seconds, reached };
      }
      await setTimeout(200);
    }
  });
}

async function defaultRuns(smoke: boolean): Promise<Table> {
  const wanted = smoke ? -1 : WANTED_SAVING;
  const runs = [];
  for (const seed of smoke ? [1] : [0, 1, 2]) runs.push(await timeDefaultRun(seed, wanted));
  const inSeconds = (seconds: number): string => (Number.isFinite(seconds) ? seconds.toFixed(1) : 'never');
  const median = Float64Array.from(runs, ({ seconds }) => seconds).sort()[Math.floor(runs.length / 2)];
  return {
    title:
      `The default run on the sample, from the click to ${percent(wanted)} on validation (linked): ` +
      `median ${inSeconds(median)} s. The target is 60 s or less.`,
    rows: runs.map(({ seed, sampleSeconds, seconds, reached }) => ({
      Seed: seed,
      'From the click (s)': inSeconds(seconds),
      'Of that, building the sample (s)': inSeconds(sampleSeconds),
      Step: reached?.step ?? '',
      Compiles: reached?.compiles ?? '',
      'Saved then': reached ? percent(reached.validation_linked!) : '',
    })),
  };
}

export default async function journey(flags: string[]): Promise<Table[]> {
  const parts = Object.entries({ '--es': wholeCorpusEs, '--default': defaultRuns });
  const named = parts.filter(([flag]) => flags.includes(flag));
  const tables = [];
  for (const [, part] of named.length > 0 ? named : parts) tables.push(await part(flags.includes('--smoke')));
  return tables;
}
