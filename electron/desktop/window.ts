import { BrowserWindow, nativeTheme } from 'electron';
import { distPath } from '../paths';
import { PAGE_URL } from './security';

const RELOAD_DELAY_MS = 250;

/** Opens the window, or brings it forward. */
export function showWindow(): void {
  const [open] = BrowserWindow.getAllWindows();
  if (open?.isMinimized()) open.restore();
  if (open) return open.show();

  const window = new BrowserWindow({
    title: 'Whittle',
    icon: distPath('icon.png'),
    width: 1440,
    height: 900,
    minWidth: 900,
    minHeight: 700,
    useContentSize: true,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14161a' : '#ffffff',
    webPreferences: {
      preload: distPath('preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  // Training goes on in other processes, so a page that crashed need only be drawn again.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    // Reloading from within this event crashes the main process.
    if (['crashed', 'oom', 'killed'].includes(reason))
      setTimeout(() => window.isDestroyed() || window.reload(), RELOAD_DELAY_MS);
  });
  void window.loadURL(PAGE_URL);
}
