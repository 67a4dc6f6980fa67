// `npm run test:builds [-- NAME...]`: takes real projects into Whittle, trains or searches briefly, and builds them again.
import assert from 'node:assert/strict';
import path from 'node:path';
import { locate } from '../../electron/compiler/toolchain-search';
import { valueOf } from '../../electron/corpus/flags';
import { scanCorpus } from '../../electron/corpus/scan';
import { messageOf } from '../../shared/errors';
import { tempFolder } from '../support/temp';
import * as projects from './projects';
import { type Build, built, extract, launcher, recordAndSearch, run, train } from './steps';

const NEEDED = [
  'make',
  'cmake',
  'ninja',
  'meson',
  'libtoolize',
  'automake',
  'ccache',
  'bear',
  'arm-none-eabi-gcc',
  'qemu-system-arm',
];
const PACKAGES =
  'make cmake ninja-build meson libtool automake ccache bear gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm';

/** Unguarded, since the guard might keep every plain object of so short a training. */
async function rebuildWithPolicy(
  build: Build,
  corpus: string,
  plain: { folder: string; text: number },
): Promise<string> {
  const advised = await built(build, launcher('--policy', await train(corpus), '--no-guard'));
  assert.notEqual(advised.text, plain.text, 'The policy changed nothing, so the rebuild shows nothing.');
  assert.equal(await build.output(advised.folder), await build.output(plain.folder));
  return `extracted and trained: ${plain.text} to ${advised.text} bytes`;
}

const CHECKS: Record<string, () => Promise<string>> = {
  make: () => recordAndSearch(projects.bzip2WithMake()),
  cmake: () => recordAndSearch(projects.cmarkWithCmake('Unix Makefiles')),
  meson: () => recordAndSearch(projects.tinyxml2WithMeson),
  autotools: () => recordAndSearch(projects.expatWithAutotools),
  firmware: () => recordAndSearch(projects.firmwareWithClang),

  async 'multi-config'() {
    const build = projects.cmarkWithCmake('Ninja Multi-Config');
    const plain = await built(build, []);
    const { root, skipped } = await extract(path.join(plain.folder, 'build'));
    assert.deepEqual(skipped, []);
    return rebuildWithPolicy(build, root, plain);
  },

  async 'firmware-gcc'() {
    const byGcc = await built(projects.firmwareWithGcc, []);
    const { root, skipped } = await extract(path.join(byGcc.folder, 'compile_commands.json'), '--opt-level', 'Oz');
    assert.deepEqual(
      skipped.map(({ reason }) => reason),
      ['it is assembly, which has no bitcode'],
    );
    const { modules } = await scanCorpus(root);
    assert.deepEqual(
      modules.map(({ flags }) => [valueOf(flags, '-target-cpu'), valueOf(flags, '-mfloat-abi')]),
      Array(8).fill(['cortex-m4', 'hard']),
    );
    const plain = await built(projects.firmwareWithClang, []);
    assert.equal(
      await projects.firmwareWithClang.output(plain.folder),
      await projects.firmwareWithGcc.output(byGcc.folder),
    );
    return rebuildWithPolicy(projects.firmwareWithClang, root, plain);
  },

  async ccache() {
    // The copies of the sources lie in other folders, and are new.
    const env = { CCACHE_DIR: tempFolder(), CCACHE_SLOPPINESS: 'include_file_mtime,include_file_ctime' };
    const build = projects.bzip2WithMake(['ccache'], env);
    const misses = async (): Promise<number> =>
      Number(/^cache_miss\s(\d+)/m.exec(await run('.', ['ccache', '--print-stats'], env))![1]);
    const searched = await recordAndSearch(build);
    const advised = launcher('--policy', 'builtin:inlining', '--no-guard');
    const before = await misses();
    const [cold, warm] = [await built(build, advised), await built(build, advised)];
    const uncached = await built(projects.bzip2WithMake(), advised);
    assert.deepEqual([cold.text, warm.text, (await misses()) - before], [uncached.text, uncached.text, 8]);
    return `${searched}; a policy missed the cache once for each source`;
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS);
for (const name of names)
  assert.ok(name in CHECKS, `There is no build "${name}". Choose from: ${Object.keys(CHECKS).join(', ')}.`);
for (const tool of NEEDED) assert.ok(await locate(tool), `${tool} is missing. On Debian: apt-get install ${PACKAGES}`);
// Downloads stay between runs, and no run or cache of the user's is touched.
process.env.WHITTLE_HOME = path.resolve('node_modules/.cache/whittle/builds');
for (const name of names) {
  try {
    console.log(`${name}: ${await CHECKS[name]()}`);
  } catch (error) {
    console.error(`${name} FAILED: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
