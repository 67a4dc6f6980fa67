import { on, once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { MAX_REQUEST_BYTES } from '../../../shared/messages';
import { wire } from '../../../shared/wire';
import { whittle } from '../../support/cli';
import { startServing } from '../../support/serve';
import { tempFolder } from '../../support/temp';
import { rewardAt, runWithSteps } from '../../support/transport';

const { url, stop } = await startServing();
afterAll(async () => expect(await stop()).toBe(0));

async function statusOf(pathname: string, headers = {}) {
  const [response] = (await once(get(url, { path: pathname, headers }), 'response')) as IncomingMessage[];
  response.resume();
  return response.statusCode;
}

async function connect(pathname = `${url.pathname}api`, headers = {}) {
  const socket = new WebSocket(`ws://${url.host}${pathname}`, { headers });
  const messages = on(socket, 'message');
  await once(socket, 'open');
  onTestFinished(() => socket.close());
  const send = (request: unknown) => socket.send(wire.encode(request));
  const next = async (...kinds: string[]) => {
    for (;;) {
      const reply = wire.decode((await messages.next()).value[0]);
      if (kinds.includes(reply.kind)) return reply;
    }
  };
  let id = 100;
  const call = (name: string, input?: unknown) => {
    send({ kind: 'call', id: id++, name, input });
    return next('result', 'error');
  };
  return { socket, send, next, call };
}

describe('the guards', () => {
  it('listens on loopback under a token that is new each time', async () => {
    const other = await startServing({ WHITTLE_HOME: tempFolder() });
    await other.stop();
    expect(url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
    expect(other.url.pathname).not.toBe(url.pathname);
  });

  it.each([
    ['no token', '/', {}, 401],
    ['a wrong token', `/${'x'.repeat(32)}/`, {}, 401],
    ['another Host', url.pathname, { Host: 'example.test' }, 403],
    ['a Host that only starts well', url.pathname, { Host: 'localhost.example.test' }, 403],
    ['another Origin', url.pathname, { Origin: 'http://example.test' }, 403],
    ['the Origin of another port', url.pathname, { Origin: 'http://127.0.0.1:1' }, 403],
  ])('refuses %s, for pages and the API alike', async (_, base, headers, status) => {
    expect(await statusOf(base, headers)).toBe(status);
    await expect(connect(`${base}api`, headers)).rejects.toThrow(String(status));
  });

  it('lets an SSH tunnel change the port', async () => {
    const { call } = await connect(undefined, { Host: 'localhost:9000', Origin: 'http://localhost:9000' });
    expect((await call('system.doctor')).output.ok).toBe(true);
  });

  it('serves no file outside the renderer, and takes no body', async () => {
    expect(await statusOf(`${url.pathname}../whittle.js`)).toBe(404);
    expect((await fetch(url, { method: 'POST', body: 'x' })).status).toBe(405);
  });

  it.each([
    ['over the limit', () => Buffer.alloc(MAX_REQUEST_BYTES + 1), 1009],
    ['that is not CBOR', () => Buffer.from([0x9b]), 1007],
  ])('drops a connection for a message %s, and serves on', async (_, bytes, code) => {
    const { socket } = await connect();
    socket.send(bytes());
    expect((await once(socket, 'close'))[0]).toBe(code);
    expect((await (await connect()).call('runs.list')).kind).toBe('result');
  });

  it('says what to do when the port is taken', async () => {
    const { exitCode, stderr } = await whittle(['serve', '--port', url.port], { env: { WHITTLE_HOME: tempFolder() } });
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/Cannot serve on port \d+.*--port/);
  });
});

describe('the API', () => {
  it('answers a bad call with its cause', async () => {
    const { call, send } = await connect();
    send('nonsense');
    expect((await call('constructor')).message).toContain('no call named "constructor"');
    expect((await call('system.chooseClang', { path: 5 })).message).toMatch(/expected string.*path/s);
    expect((await call('system.pickPath', { kind: 'folder' })).message).toContain('Type the path');
  });

  it('carries typed arrays whole, and events to every window', async () => {
    const [{ call }, onlooker] = [await connect(), await connect()];
    const id = (await call('runs.add', { path: await runWithSteps(100_000) })).output;
    expect((await onlooker.next('event')).name).toBe('runs.changed');
    const { columns } = (await call('runs.metrics', { id, names: ['reward_mean', 'kl'] })).output;
    expect(columns.reward_mean).toBeInstanceOf(Float64Array);
    expect(columns.reward_mean).toHaveLength(100_000);
    expect(columns.reward_mean.every((value, step) => value === rewardAt(step))).toBe(true);
  });
});
