import { appendFileSync, cpSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { sum } from '../../../shared/statistics';
import { shellAgent } from '../../support/agents';
import { CLI } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { optionalProgram } from '../../support/tools';
import { always, clang, never, workshop } from './workshop';

const isLinux = process.platform === 'linux';
const ccache = isLinux ? await optionalProgram('ccache') : undefined;

describe.skipIf(!ccache)('ccache', () => {
  const whittle = path.join(tempFolder(), 'whittle');
  writeFileSync(whittle, `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
  const masquerade = path.join(tempFolder(), path.basename(clang));
  if (ccache) symlinkSync(ccache, masquerade);
  const launcher = (policy: string) => [whittle, 'cc', '--policy', policy, '--no-guard', '--'];

  test.each([
    ['behind the launcher', (policy: string) => [...launcher(policy), ccache!, clang]],
    ['under the name of clang', (policy: string) => [...launcher(policy), masquerade]],
    ['in front of the launcher', (policy: string) => [ccache!, ...launcher(policy), path.basename(clang)]],
  ])('%s hits with the same policy, and misses once it has changed', async (_, commandFor) => {
    const [shop, policy] = [workshop(), tempFolder()];
    const env = {
      CCACHE_DIR: tempFolder(),
      CCACHE_PATH: path.dirname(clang),
      CCACHE_SLOPPINESS: 'include_file_mtime,include_file_ctime',
    };
    const [program, ...args] = commandFor(policy);
    const builds = [];
    for (const source of [always, always, never]) {
      cpSync(source, policy, { recursive: true });
      await execa(program, [...args, '-Oz', '-Werror', '-c', 'grows.c'], { cwd: shop.cwd, env });
      const { stdout } = await execa(ccache!, ['--print-stats'], { env });
      builds.push({
        inlined: !shop.bytes('grows.o').includes('report'),
        misses: Number(/^cache_miss\s(\d+)/m.exec(stdout)![1]),
      });
    }
    expect(builds).toEqual([
      { inlined: true, misses: 1 },
      { inlined: true, misses: 1 },
      { inlined: false, misses: 2 },
    ]);
  });

  /** Builds grows.c behind ccache, and gives the size of its text and the number of hits so far. */
  function inFront() {
    const shop = workshop();
    const env = { CCACHE_DIR: tempFolder(), CCACHE_SLOPPINESS: 'include_file_mtime,include_file_ctime' };
    return async (options: string[], compiler = clang) => {
      const command = [whittle, 'cc', ...options, '--', path.basename(compiler), '-Oz', '-c', 'grows.c'];
      const PATH = path.dirname(compiler) + path.delimiter + process.env.PATH;
      await execa(ccache!, command, { cwd: shop.cwd, env: { ...env, PATH } });
      const { stdout } = await execa(ccache!, ['--print-stats'], { env });
      const hits = sum([...stdout.matchAll(/^\w+_cache_hit\s(\d+)/gm)].map(([, count]) => Number(count)));
      return { text: shop.text('grows.o'), hits };
    };
  }

  test('in front, keeps nothing that an agent decided', async () => {
    const [build, answer] = [inFront(), path.join(tempFolder(), 'answer')];
    const options = [`--policy-command=${shellAgent(`cat "${answer}"`)}`, '--no-guard'];
    writeFileSync(answer, '0\n');
    const apart = await build(options);
    writeFileSync(answer, '1\n');
    expect((await build(options)).text).toBeGreaterThan(apart.text);
  });

  test('in front, misses once a combined model or the compiler has changed', async () => {
    const [build, model, compiler] = [inFront(), tempFolder(), path.join(tempFolder(), 'my-clang')];
    cpSync('test/fixtures/converted/combined', model, { recursive: true });
    writeFileSync(compiler, `#!/bin/sh\nexec "${clang}" "$@"\n`, { mode: 0o755 });
    const hits = [];
    for (const changed of [undefined, undefined, path.join(model, 'model.tflite'), compiler]) {
      if (changed) appendFileSync(changed, '\n');
      hits.push((await build([`--policy=${model}@first`, '--no-guard'], compiler)).hits);
    }
    expect(hits).toEqual([0, 1, 1, 1]);
  });

  test('refuses to be its prefix command, where the cache cannot see the policy', async () => {
    const [shop, policy] = [workshop(), tempFolder()];
    cpSync(always, policy, { recursive: true });
    const env = { CCACHE_DIR: tempFolder(), CCACHE_PREFIX: path.join(shop.cwd, 'prefix') };
    writeFileSync(env.CCACHE_PREFIX, `#!/bin/sh\nexec ${launcher(policy).join(' ')} "$@"\n`, { mode: 0o755 });
    await expect(execa(ccache!, [clang, '-Oz', '-c', 'grows.c'], { cwd: shop.cwd, env })).rejects.toThrow(
      /Unset CCACHE_PREFIX/,
    );
  });
});

test('the bytecode that the build stored is taken, and the older name of the command still runs', async () => {
  const script = `console.log(require('./dist/bytecode.cjs').scriptOf('dist/cc.cjs').cachedDataRejected)`;
  expect((await execa(process.execPath, ['-e', script])).stdout).toBe('false');
  expect((await execa(process.execPath, ['dist/whittle.js', 'cc', '--help'])).stdout).toContain('--no-guard');
});

test.skipIf(!isLinux)('an object that records its command is the same from build to build', async () => {
  const shop = workshop({}, ['--no-guard']);
  const build = async () => {
    await shop.cc(always, '-Oz -g -grecord-gcc-switches -frecord-command-line -c shrinks.c');
    return shop.bytes('shrinks.o').toString('latin1');
  };
  const first = await build();
  expect(first).toContain('channel-base');
  expect(await build()).toBe(first);
});

test.each(['-Xclang -Oz -c grows.c -o grows.obj', '--driver-mode=cl /O1 /WX /c grows.c'])(
  'the policy decides in %s',
  async (line) => {
    const shop = workshop({}, ['--no-guard']);
    await shop.cc(never, line);
    const apart = shop.text('grows.obj');
    expect(await shop.cc(always, line)).toMatchObject({ exitCode: 0, stderr: '' });
    expect(shop.text('grows.obj')).toBeGreaterThan(apart);
  },
);

test('-Werror holds nothing against a command that has no use for the policy', async () => {
  const shop = workshop({ 'size.cfg': '-Oz', 'empty.s': '' }, ['--no-guard']);
  expect(await shop.cc(always, '--config ./size.cfg -Werror -c empty.s')).toMatchObject({ exitCode: 0, stderr: '' });
});
