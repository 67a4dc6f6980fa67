import type { Handlers } from '../../shared/call';
import type { inspectCalls } from '../../shared/calls/inspect';

export function inspectHandlers(): Handlers<typeof inspectCalls> {
  return {};
}
