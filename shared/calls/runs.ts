import type { Calls } from '../call';

export const runsCalls = {} satisfies Calls;

/** Each event's name and payload. */
export type RunsEvents = Record<never, never>;
