import path from 'node:path';
import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { electronPath } from '../../../build/setup/electron.js';
import { ensureDisplay } from './display';

export interface Launched {
  app: ElectronApplication;
  page: Page;
}

/** Opens the real window on a data folder: the checkout's build, or the packaged app that `WHITTLE_APP` names. */
export async function launchApp({ home, env }: { home: string; env?: Record<string, string> }): Promise<Launched> {
  await ensureDisplay();
  const packaged = process.env.WHITTLE_APP;
  const app = await _electron.launch({
    executablePath: packaged ?? (await electronPath()),
    // A virtual display has no GPU, and Chromium's stand-in for one costs more than drawing without it.
    args: [...(packaged ? [] : [path.resolve('.')]), '--disable-gpu'],
    env: { ...(process.env as Record<string, string>), WHITTLE_HOME: home, ...env },
  });
  const page = await app.firstWindow();
  await page.waitForLoadState();
  return { app, page };
}

/** Resizes the window itself, as a user would. */
export async function resize({ app, page }: Launched, width: number, height: number): Promise<void> {
  await app.evaluate(
    ({ BrowserWindow }, [w, h]) => BrowserWindow.getAllWindows()[0].setContentSize(w, h),
    [width, height],
  );
  await page.waitForFunction((w) => innerWidth === w, width);
}

/** Sends the page's downloads (`saveFile`) into a folder, in place of the save dialog. */
export async function downloadInto(app: ElectronApplication, folder: string): Promise<void> {
  await app.evaluate(({ session }, target) => {
    session.defaultSession.on('will-download', (_event, item) => item.setSavePath(`${target}/${item.getFilename()}`));
  }, folder);
}
