import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { attempt, run } from '../../compiler/subprocess';
import { inTurn } from '../../in-turn';
import { homePath } from '../../paths';

const RELEASE = 'bookworm';
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

export interface DebianPin {
  /** Upstream's own, which Debian's revisions leave as it is. */
  tarball: string;
  sha256: string;
  /** The tarball has no top folder. */
  flat?: boolean;
}

/** Writes the sources of a release into `destination`. Nothing in them is run. */
export async function unpackDebian(pin: DebianPin, destination: string, signal?: AbortSignal): Promise<void> {
  const file = homePath('downloads', pin.tarball);
  if (!existsSync(file)) await inTurn('apt', () => download(file, signal));
  const content = await readFile(file);
  if (createHash('sha256').update(content).digest('hex') !== pin.sha256)
    throw new UserError(`${file} is not the one that Whittle pins. Delete it, and check where it was fetched from.`);
  await mkdir(destination, { recursive: true });
  // Node has no reader of xz.
  await run('tar', ['-xf', file, '-C', destination, `--strip-components=${pin.flat ? 0 : 1}`, '--no-same-owner'], {
    signal,
  });
}

/** Goes through the user's own apt and mirror, with lists of its own, so it needs no root and changes nothing of the machine's. */
async function download(file: string, signal?: AbortSignal): Promise<void> {
  const { dir: folder, base: tarball } = path.parse(file);
  const [source] = tarball.split('_');
  const byHand = `download ${tarball} from the source package ${source} of Debian ${RELEASE}, and put it in ${folder}.`;
  const state = path.join(folder, 'apt');
  await mkdir(path.join(state, 'lists/partial'), { recursive: true });

  const mirrors = await attempt('apt-get', ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian'], { signal });
  signal?.throwIfAborted();
  const [mirror] = mirrors.stdout.split('\n');
  if (!mirror)
    throw new UserError(
      `This sample is fetched by Debian's apt, and none here knows a Debian mirror. On Debian, run "apt-get update". Elsewhere, ${byHand}`,
    );
  await writeFile(path.join(state, 'sources.list'), `deb-src [signed-by=${KEYRING}] ${mirror} ${RELEASE} main\n`);
  const settings = [
    `Etc::SourceList=${state}/sources.list`,
    'Etc::SourceParts=-',
    `State::Lists=${state}/lists`,
    `Cache=${state}`,
  ].flatMap((setting) => ['-o', `Dir::${setting}`]);

  // Beside the file's place, so that it arrives whole or not at all.
  const cwd = await mkdtemp(path.join(state, 'partial-'));
  try {
    for (const args of [['update'], ['source', '--download-only', '--only-source', '--tar-only', source]]) {
      const { failure, stderr } = await attempt('apt-get', [...settings, ...args], {
        cwd,
        signal,
        timeoutSeconds: 300,
      });
      signal?.throwIfAborted();
      if (failure) throw new UserError(`apt-get ${failure}. Check the network, or ${byHand}\n${stderr}`.trim());
    }
    if (!existsSync(path.join(cwd, tarball))) throw new UserError(`The mirror has another version. Instead, ${byHand}`);
    await rename(path.join(cwd, tarball), file);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
