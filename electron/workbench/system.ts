import type { Handlers } from '../../shared/call';
import type { PathRequest, systemCalls } from '../../shared/calls/system';
import { UserError } from '../../shared/errors';
import { chooseCompiler } from '../compiler/toolchain';
import { examineToolchain } from '../compiler/toolchain-doctor';
import { grantConsent } from '../consent';

/** What only the desktop app can do. */
export interface Desktop {
  pickPath: (request: PathRequest) => Promise<string | undefined>;
  reveal: (path: string) => void;
  notify: (title: string, body: string) => void;
}

/** There is no `native` when the workbench is served to a browser. */
export function systemHandlers(native?: Desktop): Handlers<typeof systemCalls> {
  const desktop = (): Desktop => {
    if (!native) throw new UserError('A browser cannot open this machine’s dialogs. Type the path instead.');
    return native;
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
