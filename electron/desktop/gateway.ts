import { serialize } from 'node:v8';
import { ipcMain, type WebContents } from 'electron';
import { IPC_CHANNEL, MAX_REQUEST_BYTES, type Reply, type Request, TOO_LARGE } from '../../shared/messages';
import type { Connection, Workbench } from '../workbench/workbench';
import { isOwnPage } from './security';

/** The only IPC listener. It hears the top frame of Whittle's own page, and the workbench validates what it says. */
export function openGateway(workbench: Workbench): void {
  const connections = new Map<WebContents, Connection>();

  const connect = (contents: WebContents): Connection => {
    const connection = workbench.connect((reply) => {
      if (!contents.isDestroyed()) contents.send(IPC_CHANNEL, reply);
    });
    const close = (): void => {
      contents.off('destroyed', close).off('did-navigate', close).off('render-process-gone', close);
      connections.delete(contents);
      connection.close();
    };
    contents.on('destroyed', close).on('did-navigate', close).on('render-process-gone', close);
    connections.set(contents, connection);
    return connection;
  };

  ipcMain.on(IPC_CHANNEL, ({ sender, senderFrame }, message: unknown) => {
    if (senderFrame !== sender.mainFrame || !isOwnPage(senderFrame.url)) return;
    if (serialize(message).length > MAX_REQUEST_BYTES) {
      return sender.send(IPC_CHANNEL, {
        kind: 'error',
        id: Number((message as Request).id),
        message: TOO_LARGE,
      } satisfies Reply);
    }
    (connections.get(sender) ?? connect(sender)).receive(message);
  });
}
