import { cpSync, existsSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { buildOwnSample, isBuilt, sampleFolder } from '../../../electron/corpus/samples/samples';
import { listSubsets, saveSubset } from '../../../electron/corpus/saved-subsets';
import { findLauncherSetup } from '../../../electron/export/launcher-setup';
import { withTempFolder } from '../../../electron/files';
import { addPolicy } from '../../../electron/library/policy-library';
import { homePath } from '../../../electron/paths';
import { whittle } from '../../support/cli';
import { leveldbCorpus } from '../../support/corpora';
import { tempFolder } from '../../support/temp';
import { compiler } from './fixtures';

const RUN = path.resolve('test/fixtures/runs/v1-credit');

test('a corpus has the same subsets through a link', async () => {
  const [root, link] = [tempFolder(), path.join(tempFolder(), 'link')];
  symlinkSync(root, link);
  await saveSubset(root, 'direct', ['a.o']);
  await saveSubset(link, 'linked', ['a.o']);
  for (const place of [root, link])
    expect((await listSubsets(place)).map(({ name }) => name)).toEqual(['direct', 'linked']);
});

test('a damaged sample is not ready, and is moved aside to be built again', async () => {
  const request = { name: 'leveldb', compiler, out: sampleFolder('leveldb', compiler) };
  cpSync(await leveldbCorpus(), request.out, { recursive: true });
  expect(await isBuilt(request)).toBe(true);
  truncateSync(path.join(request.out, 'db/builder.cc.o.bc'), 1000);
  expect(await isBuilt(request)).toBe(false);
  const report = ({ activity }: { activity: string }) => {
    throw new Error(activity);
  };
  await expect(buildOwnSample(request, { signal: new AbortController().signal, report })).rejects.toThrow('Fetching');
  expect(existsSync(`${request.out}.old/source/LICENSE`)).toBe(true);
});

test('an imported checkpoint is named after its run, and offers no form that it lacks', async () => {
  expect(await addPolicy(path.join(RUN, 'checkpoints/1'), 'imported')).toMatchObject({
    name: 'v1-credit, step 1',
    hasForms: false,
  });
});

test("an AppImage's recipes name a copy of the command line that outlives it", async () => {
  vi.stubEnv('APPIMAGE', '/apps/Whittle.AppImage');
  vi.stubEnv('PATH', '');
  const script = (await findLauncherSetup()).whittle.at(-1)!;
  vi.unstubAllEnvs();
  expect(script).toBe(homePath('launcher/dist/whittle.cjs'));
  expect((await execa(process.execPath, [script, 'cc', '--help'])).stdout).toContain('Usage: whittle cc');
});

test('a path under a file and a missing TMPDIR are named in plain words', async () => {
  const file = path.join(tempFolder(), 'file');
  writeFileSync(file, '');
  expect((await whittle(['export', RUN, '--out', `${file}/policy`])).stderr).toMatch(
    /^whittle: Cannot use .*a file is where a folder/,
  );
  vi.stubEnv('TMPDIR', `${file}-gone`);
  await expect(withTempFolder('test', async () => {}).finally(vi.unstubAllEnvs)).rejects.toThrow('Set TMPDIR');
});
