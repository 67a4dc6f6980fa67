import type { Calls } from '../call';

export const corpusCalls = {} satisfies Calls;
