import { app, dialog } from 'electron';
import { messageOf } from '../../shared/errors';
import { homePath } from '../paths';
import { Workbench } from '../workbench/workbench';
import { openGateway } from './gateway';
import { installMenu } from './menu';
import { nativeDesktop } from './native';
import { guardContents, registerScheme, serveRenderer } from './security';
import { adoptShellPath } from './shell-path';
import { showWindow } from './window';

async function start(): Promise<void> {
  await Promise.all([app.whenReady(), adoptShellPath()]);
  const workbench = new Workbench(nativeDesktop);
  openGateway(workbench);
  serveRenderer();
  installMenu();
  showWindow();

  app.on('activate', showWindow).on('second-instance', showWindow);
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void workbench.dispose().finally(() => app.exit());
  });
}

// The window's own storage lies in the data folder, so each WHITTLE_HOME is a separate app with its own lock.
app.setPath('userData', homePath('window'));
if (app.requestSingleInstanceLock()) {
  registerScheme();
  guardContents();
  start().catch((error: unknown) => {
    dialog.showErrorBox('Whittle could not start', messageOf(error));
    app.exit(1);
  });
} else {
  console.error('Whittle is already open, and its window has been brought forward.');
  app.quit();
}
