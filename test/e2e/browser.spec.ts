import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { savePolicy } from '../../electron/policy/policy-file';
import { writeLabels } from '../../electron/training/folder/labels';
import { constantPolicy } from '../electron/policy/constant-policy';
import { madeUpMetrics, recordedRun } from '../support/recorded-run';
import { startServing } from '../support/serve';
import { tempFolder } from '../support/temp';
import { downloadInto, expect, test } from './support/app';

const SWEEP = { id: 'sweep', name: `A sweep with a long name ${'x'.repeat(80)}` };

test('in a narrow, dark browser a sweep is told apart, its charts are saved, and a lost server is named', async ({
  app,
}, info) => {
  const home = tempFolder();
  for (const seed of [1, 2]) {
    const run = await recordedRun(path.join(home, 'runs', `run${seed}`), madeUpMetrics(seed === 1 ? 1 : 9, seed), {
      seed,
      initialPolicy: path.join(home, 'runs', `run${seed}`, 'initial-policy'),
    });
    await savePolicy(run.file('initial-policy'), constantPolicy(true));
    await writeLabels(run.root, {
      version: 1,
      name: `${SWEEP.name}: seed ${seed}`,
      notes: '',
      colour: '#ec4899',
      sweep: SWEEP,
    });
  }
  const server = await startServing({ WHITTLE_HOME: home });
  try {
    // A window without the preload is a browser.
    const opening = app.waitForEvent('window');
    await app.evaluate(
      ({ BrowserWindow }, url) => new BrowserWindow({ width: 900, height: 700 }).loadURL(url),
      server.url.href,
    );
    const page = await opening;
    await page.emulateMedia({ colorScheme: 'dark', reducedMotion: 'reduce' });
    const sidebar = page.getByRole('navigation');
    await expect(sidebar.locator('.sidebar-run')).toHaveText([/^seed \d/, /^seed \d/]);

    await sidebar.getByRole('link', { name: 'Runs', exact: true }).click();
    await expect(page.getByRole('button', { name: /^Actions for/ }).first()).toBeInViewport({ ratio: 1 });
    expect((await page.locator('.runs-name').first().boundingBox())!.width).toBeGreaterThan(200);
    expect((await page.getByRole('heading', { name: 'Runs' }).boundingBox())!.height).toBeLessThan(40);
    await page.screenshot({ path: info.outputPath('runs.png') });

    for (const row of await page.getByRole('row').filter({ hasText: 'seed' }).all())
      await row.getByRole('checkbox').click();
    await page.getByRole('button', { name: 'Compare 2' }).click();
    await page.getByRole('checkbox', { name: 'Group seeds' }).uncheck();
    const chart = page.getByRole('figure', { name: 'Mean reward' });
    await expect(chart.locator('.chart-series[data-series$="seed 1"] circle')).toHaveCount(1);

    const downloads = tempFolder();
    await downloadInto(app, downloads);
    async function saved(format: string) {
      await page.getByRole('button', { name: 'Save Mean reward' }).click();
      await page.getByRole('menuitem', { name: `Save as ${format}` }).click();
      const read = () => readFile(path.join(downloads, `mean-reward.${format.toLowerCase()}`), 'utf8').catch(() => '');
      await expect.poll(read).not.toBe('');
      return read();
    }
    const rows = (await saved('CSV')).trim().split('\r\n');
    expect(rows).toHaveLength(1 + 1 + 9);
    expect(rows).toContain(`${SWEEP.name}: seed 2,8,${madeUpMetrics(9, 2)[8].reward_mean},,`);
    const texts = await page.evaluate(
      (svg) => {
        const picture = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
        const holder = document.body.appendChild(document.createElement('div'));
        holder.attachShadow({ mode: 'open' }).append(picture);
        const { right } = picture.getBoundingClientRect();
        const found = [...picture.querySelectorAll('text')].map((text) => ({
          fits: text.getBoundingClientRect().right <= right,
          isLight: /^#[9-f]/.test(text.getAttribute('fill') ?? ''),
        }));
        holder.remove();
        return found;
      },
      await saved('SVG'),
    );
    expect(texts.length).toBeGreaterThan(10);
    expect(texts.filter(({ fits, isLight }) => !fits || !isLight)).toEqual([]);
    await info.attach('chart.svg', { path: path.join(downloads, 'mean-reward.svg') });

    await page.getByRole('tab', { name: 'Config diff' }).click();
    await expect(page.getByRole('tabpanel')).toContainText('Seed');
    await expect(page.getByRole('tabpanel')).not.toContainText('Initial policy');

    await page.reload();
    await expect(page.getByRole('tab', { name: 'Config diff' })).toHaveAttribute('aria-selected', 'true');

    await sidebar.getByRole('link', { name: 'Policies', exact: true }).press('Enter');
    await page.keyboard.press('Tab');
    await expect(page.getByRole('button', { name: 'Your own agent' })).toBeFocused();
    const policies = page.getByRole('grid', { name: 'Policies' });
    expect(await policies.evaluate((grid) => grid.scrollWidth - grid.clientWidth)).toBe(0);
    expect((await page.getByRole('region', { name: 'Model card' }).boundingBox())!.width).toBeGreaterThan(600);

    await sidebar.getByRole('link', { name: 'New experiment' }).click();
    await page.getByRole('radio', { name: 'A command' }).click();
    await expect(page.getByLabel('Sampler', { exact: true })).toHaveValue('whole');
    await page.getByRole('radio', { name: 'Built in' }).click();
    await expect(page.getByRole('radio', { name: /^Default/ })).toBeChecked();
    await page.getByRole('button', { name: 'Vary a setting' }).click();
    await expect(page.getByRole('menu')).toBeInViewport({ ratio: 1 });
    await page.keyboard.press('Escape');

    await page.getByRole('button', { name: 'Train', exact: true }).click();
    await expect(page.getByRole('progressbar', { name: /LevelDB/ })).toBeVisible();
    await page.reload();
    await expect(page.locator('.toast')).toContainText(/The reload cancelled a task.*LevelDB/);

    await server.stop();
    await expect(page.getByRole('alert').first()).toContainText('What you see here is out of date');
    await page.screenshot({ path: info.outputPath('lost.png') });
  } finally {
    await server.stop();
  }
});
