import type { Handlers } from '../../shared/call';
import type { systemCalls } from '../../shared/calls/system';
import { UserError } from '../../shared/errors';
import { chooseCompiler } from '../compiler/toolchain';
import { examineToolchain } from '../compiler/toolchain-doctor';
import { grantConsent } from '../consent';
import type { Desktop, Host } from './host';

export function systemHandlers(host: Host): Handlers<typeof systemCalls> {
  const desktop = (): Desktop => {
    if (!host.desktop) throw new UserError('A browser cannot open this machine’s dialogs. Type the path instead.');
    return host.desktop;
  };
  return {
    'system.doctor': () => examineToolchain(),
    'system.chooseClang': async ({ path }) => {
      await chooseCompiler(path);
      return examineToolchain();
    },
    'system.consent': ({ risks }) => grantConsent(risks),
    'system.pickPath': (request) => desktop().pickPath(request),
    'system.reveal': ({ path }) => desktop().reveal(path),
  };
}
