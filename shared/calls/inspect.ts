import type { Calls } from '../call';

export const inspectCalls = {} satisfies Calls;
