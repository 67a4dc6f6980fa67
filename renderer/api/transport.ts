import { type Bridge, MAX_REQUEST_BYTES, type Reply, type Request, TOO_LARGE } from '../../shared/messages';
import { wire } from '../../shared/wire';

const RECONNECT_MS = 2000;
const bridge = (globalThis as { whittle?: Bridge }).whittle;

/** False in a browser, where there are no native dialogs. */
export const isDesktop = bridge !== undefined;

/** Opens IPC in the desktop app and a WebSocket in a browser. Gives the function that sends. */
export function openTransport(onReply: (reply: Reply) => void, onLink: (isUp: boolean) => void): Bridge['send'] {
  if (!bridge) return openSocket(onReply, onLink);
  bridge.listen(onReply);
  return bridge.send;
}

function openSocket(onReply: (reply: Reply) => void, onLink: (isUp: boolean) => void): Bridge['send'] {
  const waiting: Uint8Array<ArrayBuffer>[] = [];
  let socket: WebSocket;
  const open = (): void => {
    // The page's path is the token.
    socket = new WebSocket(new URL('api', `ws://${location.host}${location.pathname}`));
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      waiting.splice(0).forEach((bytes) => socket.send(bytes));
      onLink(true);
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => onReply(wire.decode(new Uint8Array(data)) as Reply);
    socket.onclose = () => {
      waiting.length = 0;
      onLink(false);
      setTimeout(open, RECONNECT_MS);
    };
  };
  open();

  return (request: Request) => {
    const bytes = Uint8Array.from(wire.encode(request));
    if (bytes.length > MAX_REQUEST_BYTES) throw new Error(TOO_LARGE);
    if (socket.readyState === WebSocket.OPEN) socket.send(bytes);
    else waiting.push(bytes);
  };
}
