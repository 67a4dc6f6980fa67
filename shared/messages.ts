import type { Progress } from './call';
import type { Risk } from './consent';

/** What the renderer sends, over IPC or a WebSocket alike. */
export type Request = { kind: 'call'; id: number; name: string; input?: unknown } | { kind: 'cancel'; id: number };

/** What the workbench sends. A call gets any number of `progress`, then one `result`, `error` or `consent`. */
export type Reply =
  | { kind: 'progress'; id: number; progress: Progress }
  | { kind: 'result'; id: number; output: unknown }
  | { kind: 'error'; id: number; message: string }
  | { kind: 'consent'; id: number; risks: Risk[] }
  | { kind: 'event'; name: string; payload: unknown };

/** What the preload script puts at `window.whittle`. */
export interface Bridge {
  send: (request: Request) => void;
  listen: (listener: (reply: Reply) => void) => void;
}

export const IPC_CHANNEL = 'whittle';

/** Room for a subset of 300,000 long module names. */
export const MAX_REQUEST_BYTES = 64 * 2 ** 20;
export const TOO_LARGE = `This is over the limit of ${MAX_REQUEST_BYTES / 2 ** 20} MiB. Send less at once.`;
