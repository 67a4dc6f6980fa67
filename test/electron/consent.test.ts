import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { formatCommand } from '../../electron/corpus/flags';
import { risksInCommands } from '../../electron/corpus/risky-flags';
import { scanCorpus } from '../../electron/corpus/scan';
import { runConfigSchema } from '../../electron/training/folder/config-schema';
import { Workbench } from '../../electron/workbench/workbench';
import { ConsentNeeded, describeRisks, REFUSED } from '../../shared/consent';
import { shellQuote } from '../../shared/shell-quote';
import { CLI, whittle } from '../support/cli';
import { leveldbCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import { TINY_FLAGS, tinyCorpus } from '../support/tiny-corpus';
import { tinyConfig, Trial } from '../support/trials';
import { callingSource, extract, folderWith } from './corpus/fixtures';

const shown = (command: string) =>
  risksInCommands([['-cc1', ...command.split(' '), '-Oz']], 'It').map(({ words }) => words.join(' '));

test.each([
  '-load p.so',
  '-load -p.so',
  '-fpass-plugin=p.so',
  '-add-plugin name',
  '-mllvm -load=p.so',
  '-mllvm --load -mllvm p.so',
  '-mllvm=-load=p.so',
  '@more',
  '-mllvm -load-pass-plugin=p.so',
  '-mllvm -x86-lvi-load-opt-plugin=p.so',
  '-mllvm -exec-on-ir-change=sh',
  '-mllvm -view-cfg',
  '-mllvm @more',
  '-mllvm -info-output-file=report',
  '-mllvm -ir-dump-directory -mllvm dumps',
  '-mllvm -unheard-of=/some/where',
  '-opt-record-file out',
  '-split-dwarf-output out',
  '-save-temps=obj',
  '-o/some/where',
  '-Xclang -load -Xclang p.so',
  '-Wp,-load,p.so',
])('%s needs consent, and is shown whole', (flag) => {
  expect(shown(flag)).toEqual([flag]);
});

test('the flags of ordinary builds need none', async () => {
  expect(shown('-mllvm -thinlto-assume-merged -mllvm -inline-threshold=5 -mllvm -enable-load-pre')).toEqual([]);
  expect(shown('-object-file-name=/a/b.o -I plugin')).toEqual([]);
  expect(
    risksInCommands(
      (await scanCorpus(await leveldbCorpus())).modules.map(({ flags }) => flags),
      'It',
    ),
  ).toEqual([]);
});

test('control characters cannot hide a part of what is shown', () => {
  expect(describeRisks([{ origin: 'It', effect: 'runs', words: ['a\x1b[2K\rb'] }])).toBe(
    "It runs:\n  'a\\u{1b}[2K\\u{d}b'",
  );
});

/** A corpus whose compiles write `report`, which shows whether one has run. */
async function reportingCorpus() {
  const [corpus, report] = [await tinyCorpus(), path.join(tempFolder(), 'report')];
  const flags = [...TINY_FLAGS, '-ftime-report', '-mllvm', `-info-output-file=${report}`];
  writeFileSync(path.join(corpus, 'a.o.cmd'), formatCommand(flags));
  return { corpus, report };
}

test('no door compiles before consent, and a run that someone else allowed asks again', async () => {
  const { corpus, report } = await reportingCorpus();
  const config = tinyConfig(corpus, { steps: 1 });
  const theirs = new Trial(config);
  theirs.env.WHITTLE_HOME = tempFolder();
  const refusal = { exitCode: 1, stderr: expect.stringMatching(/-mllvm -info-output-file=.*\n.*--trust/) };
  expect(await theirs.train()).toMatchObject(refusal);
  expect([existsSync(report), existsSync(theirs.run.root)]).toEqual([false, false]);
  await theirs.finish('--trust');
  await theirs.finish();
  const written = readFileSync(report, 'utf8');

  const mine = new Trial(config);
  cpSync(theirs.run.root, mine.run.root, { recursive: true });
  await mine.run.writeStatus({ ...(await mine.run.status()), state: 'paused' });
  expect(await mine.train()).toMatchObject(refusal);
  expect(await whittle(['evaluate', '--policy', mine.run.checkpoint(0), '--corpus', corpus])).toMatchObject(refusal);

  const workbench = new Workbench();
  const call = (name: string, input: unknown) =>
    workbench.call(name, input, { signal: new AbortController().signal, report() {} });
  const id = await call('runs.add', { path: mine.run.root });
  const { corpora, ...settings } = runConfigSchema.parse(config);
  for (const [name, input] of Object.entries({
    'runs.resume': { id },
    'runs.stop': { id },
    'runs.launch': { name: 'new', config },
    'runs.enqueue': { name: 'sweep', corpora, runs: [{ name: 'new', settings }] },
    'policies.evaluate': { policy: mine.run.checkpoint(0), corpus: { path: corpus } },
    'inspect.module': { runId: id, step: 0, module: { corpus: 0, name: 'a.o' } },
  }))
    await expect(call(name, input), name).rejects.toThrow(ConsentNeeded);
  await workbench.dispose();
  expect((await mine.run.status()).state).toBe('paused');

  expect(Object.keys((await extract(corpus)).warned).join()).toContain('Not checked: the command loads a plugin');
  expect(readFileSync(report, 'utf8')).toBe(written);
});

test("a config's own compiler is not run, even to be probed, until a terminal has said yes", async () => {
  const folder = folderWith({ 'config.json': JSON.stringify({ corpora: [{ path: '.' }], clang: './compiler' }) });
  writeFileSync(path.join(folder, 'compiler'), '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 });
  const command = [process.execPath, CLI, 'train', '--config', path.join(folder, 'config.json'), '--out', tempFolder()];
  const args =
    process.platform === 'linux' ? ['-qec', shellQuote(command), '/dev/null'] : ['-q', '/dev/null', ...command];
  const inTerminal = async (input: string) => (await execa('script', args, { input, reject: false })).stdout;

  const declined = await inTerminal('\n');
  for (const part of [path.join(folder, 'compiler'), '[y/N]', REFUSED]) expect(declined).toContain(part);
  expect(readdirSync(folder)).not.toContain('compiler.ran');
  expect(await inTerminal('y\n')).toContain('it is not clang');
  expect(readdirSync(folder)).toContain('compiler.ran');
});

test('a plugin in a compilation database or in a command override needs consent too', async () => {
  const folder = folderWith({
    'a.c': callingSource('a'),
    'compile_commands.json': JSON.stringify([{ file: 'a.c', command: 'cc -fplugin=p.so -c a.c -o a.o' }]),
    'corpus/corpus_description.json': JSON.stringify({
      modules: ['a.o'],
      global_command_override: ['-c', '-fpass-plugin=p.so'],
    }),
  });
  await expect(extract(path.join(folder, 'compile_commands.json'))).rejects.toThrow(/loads code[^]*-fplugin=p\.so/);
  await expect(scanCorpus(path.join(folder, 'corpus'))).rejects.toThrow(ConsentNeeded);
});
