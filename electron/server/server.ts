import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { messageOf, UserError } from '../../shared/errors';
import { MAX_REQUEST_BYTES } from '../../shared/messages';
import { wire } from '../../shared/wire';
import type { Workbench } from '../workbench/workbench';
import { rendererFile } from './renderer-files';

/** Any port, since an SSH tunnel may change it. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export interface Server {
  /** Holds the token: whoever has it can do all that the user can. */
  url: string;
  port: number;
  close: () => Promise<void>;
}

interface Refusal {
  status: number;
  reason: string;
}

/** Serves the renderer, and the API over a WebSocket, on loopback. Everything lies under a random path, the token. */
export async function serve(workbench: Workbench, port: number): Promise<Server> {
  const prefix = `/${randomBytes(24).toString('base64url')}`;
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_REQUEST_BYTES });
  const server = createServer((request, response) => void sendFile(request, response, prefix));

  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const status = refusalOf(request, prefix)?.status ?? (request.url === `${prefix}/api` ? undefined : 404);
    if (status) socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    else sockets.handleUpgrade(request, socket, head, (client) => attach(client, workbench));
  });

  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    throw new UserError(`Cannot serve on port ${port} (${messageOf(error)}). Choose another with --port.`);
  }
  const { port: boundPort } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${boundPort}${prefix}/`,
    port: boundPort,
    close: async () => {
      sockets.clients.forEach((client) => client.terminate());
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** The Host check stops DNS rebinding, the Origin check other sites' pages, and the token other users of the machine. */
function refusalOf({ headers: { host = '', origin }, url = '' }: IncomingMessage, prefix: string): Refusal | undefined {
  if (!LOOPBACK_HOST.test(host)) return { status: 403, reason: 'Whittle answers only as localhost or 127.0.0.1.' };
  if (origin !== undefined && origin !== `http://${host}`)
    return { status: 403, reason: 'Whittle does not answer other sites.' };
  const given = Buffer.from(url).subarray(0, prefix.length);
  if (given.length === prefix.length && timingSafeEqual(given, Buffer.from(prefix))) return undefined;
  return { status: 401, reason: 'The token is missing or old. Open the whole address that "whittle serve" printed.' };
}

async function sendFile(request: IncomingMessage, response: ServerResponse, prefix: string): Promise<void> {
  const refuse = ({ status, reason }: Refusal): void => {
    response.writeHead(status, { 'Content-Type': 'text/plain', Connection: 'close' }).end(`${reason}\n`);
  };
  const refusal = refusalOf(request, prefix);
  if (refusal) return refuse(refusal);
  if (request.method !== 'GET' && request.method !== 'HEAD')
    return refuse({ status: 405, reason: 'Calls go over the WebSocket.' });

  const [name] = (request.url ?? '').slice(prefix.length).split('?');
  if (name === '') return void response.writeHead(307, { Location: `${prefix}/` }).end();
  const file = await rendererFile(name);
  if (file) response.writeHead(200, file.headers).end(file.body);
  else refuse({ status: 404, reason: 'There is no such page.' });
}

function attach(client: WebSocket, workbench: Workbench): void {
  const connection = workbench.connect((reply) => client.send(wire.encode(reply)));
  client.on('message', (bytes: Buffer) => {
    try {
      connection.receive(wire.decode(bytes));
    } catch {
      client.close(1007, 'A message must be CBOR.');
    }
  });
  // After an error, such as a message over the limit, `ws` closes the socket itself.
  client.on('error', connection.close).on('close', connection.close);
}
