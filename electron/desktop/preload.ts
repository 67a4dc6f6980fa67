import { contextBridge, ipcRenderer } from 'electron';
import { type Bridge, IPC_CHANNEL, type Reply } from '../../shared/messages';

const bridge: Bridge = {
  send: (request) => ipcRenderer.send(IPC_CHANNEL, request),
  listen: (listener) => {
    ipcRenderer.on(IPC_CHANNEL, (_event, reply: Reply) => listener(reply));
    // Any first message opens the connection, and events flow from then on.
    ipcRenderer.send(IPC_CHANNEL);
  },
};
contextBridge.exposeInMainWorld('whittle', bridge);
