import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { distPath } from '../paths';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

// Charts set inline styles, and are exported by drawing their SVG as an image.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export interface RendererFile {
  body: Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

/** A file of the built renderer, as both the window and the server send it. `name` is a URL's path. */
export async function rendererFile(name: string): Promise<RendererFile | undefined> {
  const root = distPath('renderer');
  const file = path.join(root, name === '/' ? 'index.html' : name);
  const type = CONTENT_TYPES[path.extname(file)];
  if (!type || !file.startsWith(root + path.sep)) return undefined;
  const body = await readFile(file).catch(() => undefined);
  const headers = {
    'Content-Type': type,
    'Content-Security-Policy': CONTENT_SECURITY_POLICY,
    'X-Content-Type-Options': 'nosniff',
    'Referrer-Policy': 'no-referrer',
  };
  return body && { body, headers };
}
