import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { run } from '../../../electron/compiler/subprocess';
import { whittle, whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';

it('keeps the split that was fixed before any experiment', async () => {
  const namesIn = async (split: string) =>
    JSON.parse(await whittleOk(['corpus', 'suite', '--list', '--json', '--split', split]))
      .projects.map(({ name }: { name: string }) => name)
      .join(' ');
  expect(await namesIn('test')).toBe(
    'box2d ddrescue glaurung modplug qrcodegen taglib astyle hunspell muparser graphite2 zpaq giflib lz4 xa round-trip byacc libyaml',
  );
  expect(await namesIn('validation')).toBe('pugixml patchelf tinyobjloader picosat md4c');
});

it('records a project that runs, goes on past a tarball that is not the pinned one, and resumes', async () => {
  const [out, home] = [tempFolder(), tempFolder()];
  mkdirSync(path.join(home, 'downloads'));
  writeFileSync(path.join(home, 'downloads/bzip2_1.0.8.orig.tar.gz'), 'something else');
  const suite = (only: string) =>
    whittle(['corpus', 'suite', '--out', out, '--only', only], { env: { WHITTLE_HOME: home } });

  const first = await suite('bzip2,picosat');
  expect(first.stderr).toMatch(/bzip2 was not built.*not the one that Whittle pins.*Not built: bzip2\./s);
  expect([first.exitCode, existsSync(path.join(out, 'bzip2'))]).toEqual([1, false]);
  expect(first.stdout).toMatch(/^Executable picosat: [\d,]+ bytes of text from 4 modules/);
  expect(await run(path.join(out, 'picosat/source/picosat'), ['--version'])).toBe('965');

  const again = await suite('picosat');
  expect([again.exitCode, again.stderr]).toEqual([0, '']);
});
