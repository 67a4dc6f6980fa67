import { app, protocol, session } from 'electron';
import { rendererFile } from '../server/renderer-files';

const SCHEME = 'app';
export const PAGE_URL = `${SCHEME}://whittle/`;

export function isOwnPage(url: string): boolean {
  return url.startsWith(PAGE_URL);
}

/** A scheme of its own keeps the page from reading `file:` URLs, and lets it have a CSP header. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function serveRenderer(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const file = isOwnPage(url) ? await rendererFile(new URL(url).pathname) : undefined;
    return file ? new Response(file.body, { headers: file.headers }) : new Response(null, { status: 404 });
  });
}

/** No page navigates, opens a window or gets a permission, save that of copying text. */
export function guardContents(): void {
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => {
      // A reload is the one navigation that the page needs.
      if (event.url !== contents.getURL()) event.preventDefault();
    });
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
  void app.whenReady().then(() => {
    const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
    session.defaultSession.setPermissionRequestHandler((_contents, permission, answer) =>
      answer(isAllowed(permission)),
    );
    session.defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
    // The spell checker would download its dictionaries.
    session.defaultSession.setSpellCheckerLanguages([]);
  });
}
