import * as z from 'zod';
import { type CallName, calls, type EventName, type Events } from '../../shared/api';
import type { CallContext, Handlers, Progress } from '../../shared/call';
import { ConsentNeeded } from '../../shared/consent';
import { messageOf, UserError } from '../../shared/errors';
import type { Reply, Request } from '../../shared/messages';
import { explainFailure, validate } from '../files';
import { RunLibrary } from '../library/library';
import { clusterHandlers } from './cluster';
import { corpusHandlers } from './corpus';
import { inspectHandlers } from './inspect';
import { policiesHandlers } from './policies';
import { runsHandlers } from './runs';
import { type Desktop, systemHandlers } from './system';

const PROGRESS_INTERVAL_MS = 50;

const requestSchema: z.ZodType<Request> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('call'), id: z.int(), name: z.string().max(100), input: z.unknown().optional() }),
  z.object({ kind: z.literal('cancel'), id: z.int() }),
]);

type Send = (reply: Reply) => void;

/** One window's line to the workbench. Closing it cancels that window's calls. */
export interface Connection {
  receive: (message: unknown) => void;
  close: () => void;
}

/** Implements shared/api.ts and knows no transport: each one hands its messages to a `Connection`. */
export class Workbench {
  private readonly handlers: Handlers<typeof calls>;
  private readonly windows = new Map<Send, Connection>();
  private readonly library: RunLibrary;

  constructor(desktop?: Desktop) {
    const notify: Desktop['notify'] =
      desktop?.notify ?? ((title, body) => this.emit('system.notification', { title, body }));
    this.library = new RunLibrary({
      changed: (changes) => this.emit('runs.changed', changes),
      sweepEnded: ({ name, finished, failed }) =>
        notify(`${name} has ended`, `${finished} finished, ${failed} failed.`),
    });
    this.library.start();
    this.handlers = {
      ...systemHandlers(desktop),
      ...runsHandlers(this.library),
      ...corpusHandlers,
      ...policiesHandlers,
      ...inspectHandlers,
      ...clusterHandlers,
    };
  }

  /** Validates the input and runs the call's handler. */
  async call(name: string, input: unknown, context: CallContext): Promise<unknown> {
    if (!Object.hasOwn(calls, name)) throw new UserError(`There is no call named "${name}". Reload the window.`);
    const schema: z.ZodType = calls[name as CallName].input;
    const handler = this.handlers[name as CallName] as (input: unknown, context: CallContext) => unknown;
    return handler(validate(input, schema, `the input of ${name}`), context);
  }

  connect(send: Send): Connection {
    const running = new Map<number, AbortController>();
    const connection: Connection = {
      receive: (message) => {
        const request = requestSchema.safeParse(message).data;
        if (request?.kind === 'cancel') running.get(request.id)?.abort();
        if (request?.kind !== 'call' || running.has(request.id)) return;
        const controller = new AbortController();
        running.set(request.id, controller);
        void this.answer(request, controller.signal, send).finally(() => running.delete(request.id));
      },
      close: () => {
        this.windows.delete(send);
        running.forEach((controller) => controller.abort());
      },
    };
    this.windows.set(send, connection);
    return connection;
  }

  async dispose(): Promise<void> {
    this.windows.forEach((connection) => connection.close());
    await this.library.close();
  }

  private emit<Name extends EventName>(name: Name, payload: Events[Name]): void {
    this.windows.forEach((_, send) => send({ kind: 'event', name, payload }));
  }

  private async answer(
    { id, name, input }: Request & { kind: 'call' },
    signal: AbortSignal,
    send: Send,
  ): Promise<void> {
    let last = { activity: '', time: 0 };
    const report = (progress: Progress): void => {
      const isNews = progress.activity !== last.activity || progress.done === progress.total;
      if (signal.aborted || (!isNews && performance.now() - last.time < PROGRESS_INTERVAL_MS)) return;
      last = { activity: progress.activity, time: performance.now() };
      send({ kind: 'progress', id, progress });
    };
    try {
      const output = await this.call(name, input, { signal, report });
      if (!signal.aborted) send({ kind: 'result', id, output });
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof ConsentNeeded) return send({ kind: 'consent', id, risks: error.risks });
      if (!(error instanceof UserError)) console.error(`${name} failed:`, error);
      send({ kind: 'error', id, message: messageOf(explainFailure(error)) });
    }
  }
}
