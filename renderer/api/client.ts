import { create } from 'zustand';
import type { CallInput, CallName, CallOutput, EventName, Events } from '../../shared/api';
import type { Progress } from '../../shared/call';
import { ConsentNeeded, REFUSED } from '../../shared/consent';
import { UserError } from '../../shared/errors';
import type { Bridge, Reply } from '../../shared/messages';
import { askConsent } from './consent-requests';
import { openTransport } from './transport';

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Whether a browser has lost its server. All that the screens hold is then out of date. */
export const useIsLost = create(() => false);

export const LOST =
  'The connection to Whittle was lost. Check that "whittle serve" is running, and open the address that it printed.';

const pending = new Map<number, (reply: Reply) => void>();
const events = new EventTarget();
// Ids differ from those of the page before a reload, whose answers may still arrive.
let nextId = Date.now() * 1000;
let send: Bridge['send'] | undefined;

function connection(): Bridge['send'] {
  send ??= openTransport(
    (reply) => {
      if (reply.kind === 'event') events.dispatchEvent(new CustomEvent(reply.name, { detail: reply.payload }));
      else pending.get(reply.id)?.(reply);
    },
    (isUp) => {
      useIsLost.setState(!isUp);
      if (!isUp) pending.forEach((receive, id) => receive({ kind: 'error', id, message: LOST }));
    },
  );
  return send;
}

/** Rejects with the handler's message, or with an `AbortError` when `signal` cancels it. Asks for any consent that it needs. */
export async function call<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
  options: CallOptions = {},
): Promise<CallOutput<Name>> {
  try {
    return await callOnce(name, input, options);
  } catch (error) {
    if (!(error instanceof ConsentNeeded)) throw error;
    if (!(await askConsent(error.risks))) throw new UserError(REFUSED);
    await callOnce('system.consent', { risks: error.risks }, {});
    return call(name, input, options);
  }
}

async function callOnce<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
  { signal, onProgress }: CallOptions,
): Promise<CallOutput<Name>> {
  signal?.throwIfAborted();
  const id = nextId++;
  const settled = new AbortController();
  try {
    return await new Promise((resolve, reject) => {
      pending.set(id, (reply) => {
        if (reply.kind === 'progress') onProgress?.(reply.progress);
        if (reply.kind === 'result') resolve(reply.output as CallOutput<Name>);
        if (reply.kind === 'consent') reject(new ConsentNeeded(reply.risks));
        if (reply.kind === 'error') reject(new UserError(reply.message));
      });
      signal?.addEventListener(
        'abort',
        () => {
          connection()({ kind: 'cancel', id });
          reject(new DOMException('Cancelled.', 'AbortError'));
        },
        { signal: settled.signal },
      );
      connection()({ kind: 'call', id, name, input });
    });
  } finally {
    pending.delete(id);
    settled.abort();
  }
}

/** Gives the function that unsubscribes. */
export function subscribe<Name extends EventName>(name: Name, listener: (payload: Events[Name]) => void): () => void {
  connection();
  const onEvent = (event: Event): void => listener((event as CustomEvent<Events[Name]>).detail);
  events.addEventListener(name, onEvent);
  return () => events.removeEventListener(name, onEvent);
}
