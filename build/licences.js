import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(path.join(folder, file), 'utf8').trim());
  const heading = `${name} ${version} (${license})${author ? `, by ${author.name ?? author}` : ''}`;
  return [heading, ...texts].join('\n\n');
}

/** The licence of every package that one of the bundled files came from. */
export function licenceNotices(bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = new Set([...folders].map(noticeOf).sort());
  return `${['Whittle includes the software below.', ...notices].join(`\n\n${'='.repeat(80)}\n\n`)}\n`;
}
