// What a coordinator and its workers say to each other. A session is one unbroken connection of one run.
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { version } from '../../../package.json';
import type { Compiler } from '../../compiler/toolchain';
import { hash } from '../../file-identity';
import { distPath } from '../../paths';
import { decode } from './codec';

export const KEY_PREFIX = 'whittle';
/** The set of all sessions. */
export const SESSIONS_KEY = `${KEY_PREFIX}:sessions`;
/** How often either side shows that it is there. */
export const HEARTBEAT_MS = 1000;

/** A session's keys. Those of its BullMQ queue, which has its name, begin the same way. */
export const keys = {
  all: (session: string): string => `${KEY_PREFIX}:${session}:*`,
  offer: (session: string): string => `${KEY_PREFIX}:${session}:offer`,
  inbox: (session: string): string => `${KEY_PREFIX}:${session}:inbox`,
  blob: (session: string, hash: string): string => `${KEY_PREFIX}:${session}:blob:${hash}`,
};

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);
export const sessionSchema = z.string().regex(/^[0-9a-f]{16}$/);

export function hashOf(bytes: Uint8Array): string {
  return hash(bytes, 64);
}

const buildSchema = z.object({ version: z.string(), identity: z.string() });
const setupSchema = z.object({ clang: buildSchema, whittle: buildSchema });
/** All that a result depends on beside its job. */
export type Setup = z.infer<typeof setupSchema>;

export async function setupWith({ version: clangVersion, identity }: Compiler): Promise<Setup> {
  // The thread's script names each chunk that it imports by a hash, so its own hash covers all the code of a rollout.
  const whittle = { version, identity: hashOf(await readFile(distPath('tasks.js'))) };
  return { clang: { version: clangVersion, identity }, whittle };
}

/** Why a worker cannot serve a run, in words that suit both sides. */
export function mismatch(run: Setup, worker: Setup): string | undefined {
  const program = (['clang', 'whittle'] as const).find((name) => run[name].identity !== worker[name].identity);
  if (!program) return undefined;
  const [wanted, found] = [run, worker].map(
    (setup) => `${program} ${setup[program].version} (build ${setup[program].identity.slice(0, 8)})`,
  );
  const remedy =
    program === 'clang' ? "Give the worker the run's build with --clang." : 'Install the same build on both machines.';
  return `The run uses ${wanted}, and the worker ${found}. ${remedy}`;
}

/** A run's call for workers, as JSON. It expires unless the coordinator renews it. */
export const offerSchema = setupSchema.extend({
  /** Reasons, by worker id. */ refusals: z.record(z.string(), z.string()),
});
export type Offer = z.infer<typeof offerSchema>;

const [worker, task, text] = [z.string().max(64), z.int(), z.string().transform((whole) => whole.slice(0, 500))];

const messageSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('heartbeat'),
    worker,
    name: text,
    jobs: z.int().min(1).max(1024),
    refusal: text.optional(),
  }),
  z.object({ kind: z.literal('left'), worker }),
  z.object({ kind: z.literal('needs'), worker, task, hash: hashSchema }),
  z.object({ kind: z.literal('done'), worker, task, result: z.unknown(), object: z.instanceof(Uint8Array).optional() }),
  z.object({ kind: z.literal('failed'), worker, task, reason: text }),
  /** For another worker to do. */
  z.object({ kind: z.literal('returned'), worker, task }),
]);
/** What a worker puts in a session's inbox. Results go this way because BullMQ would hold them as JSON. */
export type Message = z.infer<typeof messageSchema>;

/** Nothing for bytes that are no message. */
export function readMessage(bytes: Uint8Array): Message | undefined {
  try {
    return messageSchema.parse(decode(bytes));
  } catch {
    return undefined;
  }
}
