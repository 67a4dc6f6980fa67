// `npm run test:install`: installs `whittle` outside the checkout in both ways that npm can, and trains the sample with each.
// The git URL installs the last commit, not the working tree.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { SMALL_MODULES } from '../support/corpora';
import { tempFolder } from '../support/temp';

async function pack() {
  const folder = tempFolder();
  const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', folder], { stderr: 'inherit' });
  return path.join(folder, stdout.split('\n').at(-1)!);
}

async function trainsWhenInstalledFrom(source: string) {
  const cwd = tempFolder();
  const inFolder = execa({ cwd, env: { WHITTLE_HOME: path.join(cwd, 'home') }, stderr: 'inherit' });
  await inFolder('npm', ['install', '--global', '--prefix', cwd, '--no-audit', '--no-fund', source]);
  const whittle = (...args: string[]) => inFolder(path.join(cwd, 'bin/whittle'), args);

  await whittle('corpus', 'sample', 'leveldb', '--out', 'corpus');
  writeFileSync(path.join(cwd, 'subset.txt'), SMALL_MODULES.join('\n'));
  await whittle('train', '--corpus', 'corpus', '--subset', 'subset.txt', '--out', 'run', '--steps', '1');
  await whittle('export', 'run', '--out', 'policy');
  const steps = readFileSync(path.join(cwd, 'run/metrics.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    steps.map(({ step }) => step),
    [0, 1],
  );
  assert.ok(steps[1].compiles > steps[0].compiles);
  assert.ok(existsSync(path.join(cwd, 'policy/model.tflite')));
  assert.ok(existsSync(path.join(cwd, 'lib/node_modules/whittle/dist/renderer/index.html')));
  console.log(`Installed from ${source}, whittle trained the sample in ${steps[1].compiles} compiles.`);
}

await trainsWhenInstalledFrom(await pack());
await trainsWhenInstalledFrom(`git+${pathToFileURL(process.cwd())}`);
