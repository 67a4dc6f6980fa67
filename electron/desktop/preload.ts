import { contextBridge, ipcRenderer } from 'electron';
import { type Bridge, IPC_CHANNEL, type Reply } from '../../shared/messages';

const bridge: Bridge = {
  send: (request) => ipcRenderer.send(IPC_CHANNEL, request),
  listen: (listener) => void ipcRenderer.on(IPC_CHANNEL, (_event, reply: Reply) => listener(reply)),
};
contextBridge.exposeInMainWorld('whittle', bridge);
