import { readFileSync } from 'node:fs';
import { tempFolder } from '../support/temp';
import { rewardAt, runWithSteps } from '../support/transport';
import { expect, launchApp, type Launched, test } from './support/app';

// These tests change nothing, so they share one window.
let shell: Launched;
test.beforeAll(async () => {
  shell = await launchApp({ home: tempFolder() });
  await shell.page.evaluate(() => {
    let nextId = 1;
    globalThis.ask = (name, input) =>
      new Promise((resolve) => {
        const id = nextId++;
        globalThis.whittle.listen((reply) => reply.id === id && reply.kind !== 'progress' && resolve(reply));
        globalThis.whittle.send({ kind: 'call', id, name, input });
      });
  });
});
test.afterAll(() => shell.app.close());

test('the page is sandboxed, and has the bridge alone', async () => {
  const settings = await shell.app.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    return { ...window.webContents.getLastWebPreferences(), minimum: window.getMinimumSize() };
  });
  expect(settings).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    minimum: [900, 700],
  });
  expect(await shell.page.evaluate(() => [typeof require, typeof process, Object.keys(globalThis.whittle)])).toEqual([
    'undefined',
    'undefined',
    ['send', 'listen'],
  ]);
});

test('the CSP stops an inline script', async () => {
  const directive = await shell.page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        globalThis.ran = () => resolve('the script ran');
        document.head.append(Object.assign(document.createElement('script'), { text: 'ran()' }));
      }),
  );
  expect(directive).toBe('script-src-elem');
});

test('the gateway validates input, and carries typed arrays whole', async () => {
  const { page } = shell;
  expect((await page.evaluate(() => ask('system.chooseClang', { path: 5 }))).message).toMatch(/expected string.*path/s);
  const column = await page.evaluate(
    async (path) => {
      const id = (await ask('runs.add', { path })).output;
      const values = (await ask('runs.metrics', { id, names: ['reward_mean'] })).output.columns.reward_mean;
      return { type: values.constructor.name, length: values.length, last: values.at(-1) };
    },
    await runWithSteps(100_000),
  );
  expect(column).toEqual({ type: 'Float64Array', length: 100_000, last: rewardAt(99_999) });
});

test('the gateway ignores a page that is not its own', async () => {
  const heard = await shell.app.evaluate(async ({ app, BrowserWindow }) => {
    const repliesTo = async (url: string) => {
      const window = new BrowserWindow({
        show: false,
        webPreferences: { preload: `${app.getAppPath()}/dist/preload.cjs` },
      });
      await window.loadURL(url);
      await window.webContents.executeJavaScript(`
        globalThis.replies = [];
        globalThis.answered = new Promise((resolve) => whittle.listen((reply) => reply.id === 1 && resolve(replies.push(reply))));
        whittle.send({ kind: 'call', id: 1, name: 'none' });`);
      return window;
    };
    const stranger = await repliesTo('data:text/html,stranger');
    const own = await repliesTo('app://whittle/');
    // The later call has been answered, so the earlier one would have been too.
    await own.webContents.executeJavaScript('answered');
    const counts = await Promise.all(
      [stranger, own].map((window) => window.webContents.executeJavaScript('replies.length')),
    );
    [stranger, own].forEach((window) => window.destroy());
    return counts;
  });
  expect(heard).toEqual([0, 1]);
});

test('the bundle carries the licences of its libraries and fonts', async () => {
  const root = await shell.app.evaluate(({ app }) => app.getAppPath());
  const notices = readFileSync(`${root}/dist/third-party-licences.txt`, 'utf8');
  for (const name of ['react', 'recharts', 'execa', 'zod', '@fontsource-variable/inter'])
    expect(notices).toContain(`\n${name} `);
});

test('the page gets no permission and no new window, and cannot leave', async () => {
  const { app, page } = shell;
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  expect(await page.evaluate(() => window.open('app://whittle/') === null)).toBe(true);
  const wasPrevented = await app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) => {
        const { webContents } = BrowserWindow.getAllWindows()[0];
        webContents.once('will-navigate', (event) => resolve(event.defaultPrevented));
        void webContents.executeJavaScript('location.href = "app://elsewhere/"');
      }),
  );
  expect(wasPrevented).toBe(true);
});
