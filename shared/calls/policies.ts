import type { Calls } from '../call';

export const policiesCalls = {} satisfies Calls;
