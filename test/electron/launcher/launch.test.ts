import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { splitResponseFile } from '../../../electron/compiler/response-files';
import { loadPolicy } from '../../../electron/policy/policy-file';
import { policyRecipes } from '../../../shared/policy-recipes';
import { CLI, whittle } from '../../support/cli';
import { optionalProgram } from '../../support/tools';
import { constantPolicy } from '../policy/constant-policy';
import { always, clang, never, policyFolder, workshop as guardedWorkshop } from './workshop';

const gcc = process.platform === 'linux' ? await optionalProgram('gcc') : undefined;
const make = await optionalProgram('make');

const workshop = (files = {}) => guardedWorkshop(files, ['--no-guard']);

const wordsOf = (rule: string) => splitResponseFile(rule.replaceAll('\\\n', ''));

// What each way of compiling gives, for the other tests to compare with.
const known = workshop();
await known.plain('-Oz -c grows.c -o grows-plain.o');
await known.plain('-Oz -c shrinks.c -o shrinks-plain.o');
await known.plain('-Oz grows.c shrinks.c -o plain');
await known.cc(always, '-Oz -c grows.c');
await known.cc(always, '-Oz -c shrinks.c');
const printed = await known.run('plain');

test('the policy makes the decisions', async () => {
  expect(known.text('grows.o')).toBeGreaterThan(known.text('grows-plain.o'));
  expect(known.text('shrinks.o')).toBeLessThan(known.text('shrinks-plain.o'));
  await known.cc(never, '-Oz -c grows.c -o grows-never.o');
  expect(known.bytes('grows.o').includes('report')).toBe(false);
  expect(known.bytes('grows-never.o').includes('report')).toBe(true);
});

test('IR2Vec’s embeddings, which the policy does not read, change none of its decisions', async () => {
  const shop = workshop({
    'vocabulary.json': JSON.stringify({
      Opcodes: { Ret: [1, 2, 3] },
      Types: { VoidTy: [4, 5, 6] },
      Arguments: { Constant: [7, 8, 9] },
    }),
  });
  const flags = '-mllvm -ml-inliner-ir2vec-vocab-file=vocabulary.json -mllvm -ir2vec-vocab-path=vocabulary.json';
  expect(await shop.cc(always, `-Oz ${flags} -c shrinks.c`)).toMatchObject({ exitCode: 0 });
  expect(shop.bytes('shrinks.o')).toEqual(known.bytes('shrinks.o'));
});

test('several sources in one call, from a response file, each get the policy', async () => {
  const shop = workshop({ 'all.rsp': '-Oz -Werror\r\n-c "grows.c"\r\nshrinks.c empty.s\r\n', 'empty.s': '' });
  expect(await shop.cc(always, '@all.rsp')).toMatchObject({ exitCode: 0, stderr: '' });
  for (const name of ['grows.o', 'shrinks.o']) expect(shop.bytes(name)).toEqual(known.bytes(name));
});

test('compiling and linking in one call equals the two steps, whose link passes through', async () => {
  expect(await known.cc(always, '-Oz -Werror grows.c shrinks.c -o at-once')).toMatchObject({ exitCode: 0, stderr: '' });
  expect(await known.cc('no-such-policy', '-Oz -Werror grows.o shrinks.o -o in-steps')).toMatchObject({
    exitCode: 0,
    stderr: '',
  });
  expect(known.text('at-once')).toBe(known.text('in-steps'));
  expect(known.text('at-once')).not.toBe(known.text('plain'));
  expect(await known.run('at-once')).toBe(printed);
});

test.each(['-Oz -E grows.c', '-Oz -MM grows.c', '-O0 -S grows.c -o -', '--version'])(
  '%s passes through',
  async (line) => {
    const { stdout } = await known.plain(line);
    expect(await known.cc(always, line)).toMatchObject({ exitCode: 0, stdout, stderr: '' });
  },
);

test('stdin and stdout are the compiler’s', async () => {
  const { stdout } = await known.cc(always, '-Oz -x c - -S -o -', { input: known.bytes('grows.c').toString() });
  expect(stdout).toContain('main:');
  expect(stdout).not.toContain('report');
});

test('diagnostics, exit codes and dependency files are those of the plain compile, with the policy as one more dependency', async () => {
  const shop = workshop({ 'broken.c': 'int f() { return missing; }' });
  for (const [line, code] of [
    ['-Oz -c broken.c', 1],
    ['-Oz -Wextra -MD -MF deps.d -c grows.c -o out.o', 0],
  ] as const) {
    const { exitCode, stderr } = await shop.cc(always, line);
    expect(exitCode).toBe(code);
    const dependencies = existsSync(path.join(shop.cwd, 'deps.d')) && shop.bytes('deps.d').toString();
    expect(stderr).toMatch(/error|warning/);
    expect(stderr).toBe((await shop.plain(line)).stderr);
    if (dependencies)
      expect(wordsOf(dependencies)).toEqual(
        wordsOf(shop.bytes('deps.d').toString()).toSpliced(1, 0, path.join(always, 'policy.json')),
      );
  }
});

test('it says that LTO makes the policy miss its mark', async () => {
  expect(await known.cc(always, '-Oz -flto=thin -c grows.c -o lto.o')).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/-flto.*misses/),
  });
});

test.skipIf(!make)('the recipe for make builds in parallel', async () => {
  const shop = workshop({ Makefile: 'app: grows.o shrinks.o\n\t$(CC) $^ -o $@\n' });
  const recipe = policyRecipes(
    always,
    'inlining',
    { whittle: [process.execPath, CLI], clang, clangxx: clang },
    { guarded: false },
  ).make;
  await execa('sh', ['-c', recipe], { cwd: shop.cwd });
  for (const name of ['grows.o', 'shrinks.o']) expect(shop.bytes(name)).toEqual(known.bytes(name));
  expect(await shop.run('app')).toBe(printed);
});

describe('mistakes, which the guard does not hide', () => {
  const known = guardedWorkshop();
  const failure = (message: RegExp) => ({ exitCode: 1, stderr: expect.stringMatching(message) });

  test.skipIf(!gcc)('GCC', async () => {
    expect(await known.cc(always, '-Os -c grows.c -o gcc.o', { compiler: gcc })).toMatchObject(
      failure(/is not clang.*whittle doctor/),
    );
  });

  test('a clang without the channel', async () => {
    // The real clang, which is made to see an option that it does not know.
    const old = path.join(known.cwd, 'old-clang');
    writeFileSync(old, `#!/bin/bash\nexec "${clang}" "\${@/interactive-channel/unheard-of}"\n`);
    chmodSync(old, 0o755);
    expect(await known.cc(always, '-Oz -c grows.c -o old.o', { compiler: old })).toMatchObject(
      failure(/lacks LLVM's advisor channel/),
    );
  });

  test('a missing compiler', async () => {
    expect(await known.cc(always, '-Oz -c grows.c', { compiler: 'clang-absent' })).toMatchObject(
      failure(/Could not run clang-absent/),
    );
  });

  test('a policy whose features the compiler lacks', async () => {
    const foreign = await policyFolder(constantPolicy(true, 'moon_phase'));
    expect(await known.cc(foreign, '-Oz -c grows.c -o foreign.o')).toMatchObject(
      failure(/policy has: moon_phase.*compiler has: .*callee_users/s),
    );
    expect(existsSync(path.join(known.cwd, 'foreign.o'))).toBe(false);
  });

  test('a folder that is no policy, or a damaged one', async () => {
    const damaged = await policyFolder({
      ...constantPolicy(true),
      network: { sizes: [1, 1], weights: Float32Array.of(1) },
    });
    expect(await known.cc(known.cwd, '-Oz -c grows.c')).toMatchObject(failure(/is not a policy/));
    expect(await known.cc(damaged, '-Oz -c grows.c')).toMatchObject(failure(/does not fit/));
  });

  test.each([
    ['a weight that overflows', '"weights":[0,', '"weights":[1e39,', /does not fit/],
    ['a weight that is not a number', '"weights":[0,', '"weights":[null,', /expected number.*network.weights/s],
    ['an input past its features', '"feature":0', '"feature":1', /does not fit/],
    ['no output spec', '"outputSpec"', '"other"', /outputSpec/],
  ])('a policy with %s is refused, as every command refuses it', async (_, sound, damaged, message) => {
    const folder = await policyFolder(constantPolicy(true));
    const file = path.join(folder, 'policy.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace(sound, damaged));
    expect(await known.cc(folder, '-Oz -c grows.c -o refused.o')).toMatchObject(failure(message));
    await expect(loadPolicy(folder)).rejects.toThrow(message);
  });

  test.each([
    ['--', 'clang'],
    ['--policy', 'p'],
    ['--policy', 'p', '-Oz'],
    ['--policy', '--', 'clang'],
  ])('bad arguments %#', async (...args) => {
    expect(await whittle(['cc', ...args])).toMatchObject(failure(/Usage: whittle cc/));
  });
});
