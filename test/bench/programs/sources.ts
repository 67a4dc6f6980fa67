// Fetches pinned sources through the ordinary clients: npm, and apt for Debian's copies of upstream releases.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { SAMPLES } from '../../../electron/corpus/samples/samples';
import { fetchTarball, unpackLibrary } from '../../../electron/corpus/samples/tarball';
import type { SampleName } from '../../../shared/corpus';
import { tempFolder } from '../../support/temp';

const CACHE = path.resolve('node_modules/.cache/whittle/sources');
const RELEASE = 'bookworm';

/** Writes the sources into a folder. */
export type Fetch = (folder: string) => Promise<void>;

export function fromSample(name: SampleName): Fetch {
  return async (folder) => void (await unpackLibrary(await fetchTarball(SAMPLES[name]), SAMPLES[name], folder));
}

/** `tarball` is upstream's own, which Debian's revisions leave as it is. */
export function fromDebian(tarball: string, sha256: string): Fetch {
  return async (folder) => {
    const cached = path.join(CACHE, tarball);
    if (!existsSync(cached)) await download(tarball, cached);
    if (
      createHash('sha256')
        .update(await readFile(cached))
        .digest('hex') !== sha256
    ) {
      throw new Error(`${cached} is not the pinned one. Delete it, and check where apt fetches from.`);
    }
    await mkdir(folder, { recursive: true });
    await execa('tar', ['-xf', cached, '-C', folder, '--strip-components=1', '--no-same-owner']);
  };
}

/** With lists of its own, so that it needs no root and changes nothing of the machine's. */
async function download(tarball: string, destination: string): Promise<void> {
  const { stdout, failed } = await execa('apt-get', ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian'], {
    reject: false,
  });
  if (failed || !stdout)
    throw new Error(`Fetching ${tarball} needs Debian's apt, after "apt-get update". Or put that file in ${CACHE}.`);
  const cwd = tempFolder();
  await mkdir(path.join(cwd, 'lists/partial'), { recursive: true });
  const keyring = '/usr/share/keyrings/debian-archive-keyring.gpg';
  await writeFile(
    path.join(cwd, 'sources.list'),
    `deb-src [signed-by=${keyring}] ${stdout.split('\n')[0]} ${RELEASE} main\n`,
  );
  const settings = [
    `Etc::SourceList=${cwd}/sources.list`,
    'Etc::SourceParts=-',
    `State::Lists=${cwd}/lists`,
    `Cache=${cwd}`,
  ];
  const apt = (...args: string[]) =>
    execa('apt-get', [...settings.flatMap((setting) => ['-o', `Dir::${setting}`]), ...args], { cwd });
  await apt('update');
  await apt('source', '--download-only', '--only-source', tarball.split('_')[0]);
  await mkdir(CACHE, { recursive: true });
  await copyFile(path.join(cwd, tarball), destination);
}
