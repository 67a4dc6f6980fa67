import type { Handlers } from '../../shared/call';
import type { corpusCalls } from '../../shared/calls/corpus';

export function corpusHandlers(): Handlers<typeof corpusCalls> {
  return {};
}
