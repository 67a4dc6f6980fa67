import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { project } from '../electron/corpus/record/project';
import { CLI } from './cli';
import { tempFolder } from './temp';
import { tinyCorpus } from './tiny-corpus';
import { tinyConfig } from './trials';

/**
 * Runs the first `count` shell blocks of docs/agents.md in a new folder. Two tiny projects stand in for the samples, and
 * `smaller` gives words of the page with the smaller amounts to put in their place.
 */
export async function followAgentsPage(count: number, smaller: Record<string, string>, bin: string[] = []) {
  const page = readFileSync('docs/agents.md', 'utf8');
  const blocks = (language: string) =>
    [...page.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'))].map(([, text]) => text);
  const [cwd, heldOut] = [tempFolder(), project()];
  await heldOut.record('cc -Oz -c main.c area.c twice.c; cc -fuse-ld=lld *.o -o app');
  writeFileSync(path.join(cwd, 'idea.py'), blocks('python')[0]);
  writeFileSync(path.join(cwd, 'tiny.json'), JSON.stringify(tinyConfig('leveldb')));
  cpSync('docs/agents', cwd, { recursive: true });
  symlinkSync(CLI, path.join(cwd, 'whittle'));

  let script = blocks('sh').slice(0, count).join('');
  for (const [words, others] of Object.entries({
    'whittle corpus sample leveldb --out': 'cp -r "$1"',
    'whittle corpus sample re2 --out': 'cp -r "$2"',
    '--steps 8': '--steps 1 --config tiny.json',
    ...smaller,
  })) {
    if (!script.includes(words)) throw new Error(`The page no longer says "${words}".`);
    script = script.replace(words, () => others);
  }
  const env = { PATH: [cwd, ...bin, process.env.PATH].join(path.delimiter) };
  await execa('sh', ['-ec', script, 'sh', await tinyCorpus(), heldOut.corpus], { cwd, env });
  return { cwd, read: (name: string) => readFileSync(path.join(cwd, name), 'utf8') };
}
