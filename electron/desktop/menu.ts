import { app, Menu, type MenuItemConstructorOptions, shell } from 'electron';
import { distPath, homePath } from '../paths';

export function installMenu(): void {
  const isMac = process.platform === 'darwin';
  const open = (label: string, path: string): MenuItemConstructorOptions => ({
    label,
    click: () => void shell.openPath(path),
  });

  app.setAboutPanelOptions({
    applicationName: 'Whittle',
    applicationVersion: app.getVersion(),
    iconPath: distPath('icon.png'),
  });
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' } as const] : []),
      {
        label: '&File',
        submenu: [open('Open Data Folder', homePath()), { type: 'separator' }, { role: isMac ? 'close' : 'quit' }],
      },
      { role: 'editMenu' },
      { role: 'viewMenu' },
      { role: 'windowMenu' },
      {
        role: 'help',
        submenu: [
          open('Documentation', distPath('..', 'docs')),
          open('Third-Party Licences', distPath('third-party-licences.txt')),
          { role: 'about' },
        ],
      },
    ]),
  );
}
