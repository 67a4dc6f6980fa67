import type { Handlers } from '../../shared/call';
import type { runsCalls } from '../../shared/calls/runs';
import type { Host } from './host';

export function runsHandlers(_host: Host): Handlers<typeof runsCalls> {
  return {};
}
