import { test as base, type ElectronApplication, expect } from '@playwright/test';
import { tempFolder } from '../../support/temp';
import { launchApp } from './launch';

export { expectAccessible } from './accessibility';
export { downloadInto, launchApp, type Launched, resize } from './launch';
export { expect };

/** `page` is the real window on a new data folder, `home`. An uncaught error in the page fails the test. */
export const test = base.extend<{ home: string; app: ElectronApplication }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  home: ({}, use) => use(tempFolder()),
  app: async ({ home }, use) => {
    const { app } = await launchApp({ home });
    await use(app);
    await app.close();
  },
  page: async ({ app }, use, info) => {
    const page = await app.firstWindow();
    // A spinner that is drawn in software would take a core from the compiles.
    await page.emulateMedia({ reducedMotion: 'reduce' });
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await use(page);
    if (info.status !== info.expectedStatus && !page.isClosed())
      await page.screenshot({ path: info.outputPath('failure.png') });
    expect(errors).toEqual([]);
  },
});
