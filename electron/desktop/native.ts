import { BrowserWindow, dialog, Notification, shell } from 'electron';
import type { PathRequest } from '../../shared/calls/system';
import type { Desktop } from '../workbench/system';
import { showWindow } from './window';

async function pickPath({ kind, title, defaultPath }: PathRequest): Promise<string | undefined> {
  const [parent] = BrowserWindow.getAllWindows();

  const { filePaths } = await dialog.showOpenDialog(parent, {
    title,
    defaultPath,
    properties: kind === 'folder' ? ['openDirectory', 'createDirectory'] : ['openFile'],
  });
  return filePaths[0];
}

export const nativeDesktop: Desktop = {
  pickPath,
  reveal: (path) => shell.showItemInFolder(path),
  notify: (title, body) => {
    if (Notification.isSupported()) new Notification({ title, body }).on('click', showWindow).show();
  },
};
