import type { Handlers } from '../../shared/call';
import type { policiesCalls } from '../../shared/calls/policies';

export function policiesHandlers(): Handlers<typeof policiesCalls> {
  return {};
}
