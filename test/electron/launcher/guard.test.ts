import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { splitRemarks } from '../../../electron/compiler/remarks';
import { findCompiler } from '../../../electron/compiler/toolchain';
import type { Policy } from '../../../electron/policy/policy';
import { eviction } from '../../../electron/problems/regalloc/eviction';
import { sum } from '../../../shared/statistics';
import { findClang19 } from '../../support/tools';
import { constantPolicy } from '../policy/constant-policy';
import { always, clang, never, policyFolder, workshop } from './workshop';

const LINUX = '--target=x86_64-linux-gnu';
const DEPENDS_ON_POLICY = ['-Xclang', `-fdepfile-entry=${always}/policy.json`];

/** The same sources three times: for clang alone, for the policy alone, and for the guard. */
function threeWays(files: Record<string, string> = {}) {
  return { plain: workshop(files), advised: workshop(files, ['--no-guard']), guarded: workshop(files) };
}

function contents(shop: ReturnType<typeof workshop>) {
  return Object.fromEntries(readdirSync(shop.cwd).map((name) => [name, shop.bytes(name).toString('latin1')]));
}

/** The real clang, behind a script that first runs `before` with `$advised` set for the policy's compile. */
function wrapped(before: string): string {
  const script = path.join(workshop().cwd, 'clang');
  writeFileSync(script, `#!/bin/bash\n[[ "$*" = *channel-base* ]] && advised=1\n${before}\nexec "${clang}" "$@"\n`, {
    mode: 0o755,
  });
  return script;
}

test.each([[[]], [['--never-worse']], [['--no-guard', '--never-worse']]])(
  '%j keeps the smaller object of each source, and warns once',
  async (flags) => {
    const { plain, advised } = threeWays();
    const guarded = workshop({}, flags);
    const line = '-Oz -Wextra -MD -c grows.c shrinks.c';
    const { stderr } = await plain.plain(line, ...DEPENDS_ON_POLICY);
    await advised.cc(always, line);
    expect(stderr).toContain('unused parameter');
    expect(await guarded.cc(always, line)).toMatchObject({ exitCode: 0, stderr });
    expect(advised.text('grows.o')).toBeGreaterThan(plain.text('grows.o'));
    expect(advised.text('shrinks.o')).toBeLessThan(plain.text('shrinks.o'));
    expect(contents(guarded)).toEqual({ ...contents(plain), 'shrinks.o': contents(advised)['shrinks.o'] });
  },
);

const clang19 = await findClang19();
const tellsItsChoice = parseInt((await findCompiler()).version) >= 22;

describe('a policy that agrees with LLVM', () => {
  const FILES = {
    'free.c': 'static int twice(int x) { return 2 * x; } int f(int x, int unused) { return twice(x); }',
    // LLVM inlines every call, but with an advisor it stops once the module has doubled.
    'doubles.c': `void g(int); static void both(int x) { g(x); g(x + 1); g(x + 2); } void f(int x) { ${'both(x);'.repeat(20)} }`,
  };
  async function compilesOf(policy: string, line: string, compiler = clang): Promise<number> {
    const [plain, guarded] = [workshop(FILES), workshop(FILES)];
    const log = path.join(workshop().cwd, 'commands');
    const { stderr } = await execa(compiler, line.split(' '), { cwd: plain.cwd });
    const env = { CC_PRINT_OPTIONS: '1', CC_PRINT_OPTIONS_FILE: log };
    expect(await guarded.cc(policy, line, { compiler, env })).toMatchObject({ exitCode: 0, stderr });
    if (line.includes('doubles')) expect(guarded.text('doubles.o')).toBeLessThanOrEqual(plain.text('doubles.o'));
    else expect(contents(guarded)).toEqual(contents(plain));
    return readFileSync(log, 'utf8').match(/"-cc1"/g)!.length;
  }

  test.skipIf(!tellsItsChoice).each([
    ['needs one compile', always, '-Oz -c free.c', 1],
    ['is not one that differs', never, '-Oz -c free.c', 2],
    ['leaves a warning to the plain compile', always, '-Oz -Wextra -c free.c', 2],
    ['is judged if the growth limit cut it short', always, '-O2 -c doubles.c', 2],
  ])('%s', async (_, policy, line, compiles) => {
    expect(await compilesOf(policy, line)).toBe(compiles);
  });

  test.skipIf(!clang19)('is not believed of clang 19, which always tells of a no', async () => {
    expect(await compilesOf(never, '-Oz -c free.c', clang19)).toBe(2);
  });
});

test('gives stdin to both compiles', async () => {
  const shop = workshop();
  await shop.plain('-Oz -c grows.c shrinks.c');
  await shop.cc(always, '-Oz -x c - -c -o out.o', { input: shop.bytes('grows.c').toString() });
  expect(shop.text('out.o')).toBe(shop.text('grows.o'));
  await shop.cc(always, '-Oz -x c - -c -o out.o', { input: shop.bytes('shrinks.c').toString() });
  expect(shop.text('out.o')).toBeLessThan(shop.text('shrinks.o'));
});

test('keeps the smaller program of a command that links, ready to run', async () => {
  const shop = workshop();
  await shop.plain('-Oz -c grows.c shrinks.c');
  await shop.plain('grows.o shrinks.o -o plain');
  await shop.cc(always, '-Oz grows.o shrinks.c -o smaller');
  await shop.cc(always, '-Oz grows.c shrinks.o -o same');
  expect(shop.text('smaller')).toBeLessThan(shop.text('plain'));
  expect(shop.text('same')).toBe(shop.text('plain'));
  expect(await shop.run('smaller')).toBe(await shop.run('plain'));
});

test('an object that shrinks by inlining what another object keeps is refused for linked size, and kept for object size', async () => {
  const shared = 'void sink(int); inline void pair(int x) { sink(x); sink(x + 1); sink(x * 3); sink(x ^ 9); }';
  const shop = workshop({
    'user.cpp': `${shared} void use(int x) { pair(x); sink(0); }`,
    'keeper.cpp': `${shared} void (*volatile kept)(int) = pair; void sink(int) {} void use(int); int main() { use(1); }`,
  });
  await shop.plain('-Oz -c user.cpp keeper.cpp');
  for (const measure of ['linked', 'object'] as const) {
    await shop.cc(await policyFolder({ ...constantPolicy(true), measure }), `-Oz -c user.cpp -o ${measure}.o`);
  }
  for (const name of ['user', 'object']) await shop.plain(`keeper.o ${name}.o -o ${name}`);
  expect(shop.text('object.o')).toBeLessThan(shop.text('user.o'));
  expect(shop.text('object')).toBeGreaterThan(shop.text('user'));
  expect(shop.bytes('linked.o')).toEqual(shop.bytes('user.o'));
});

const EVICTS_LONGEST: Policy = {
  problem: 'eviction',
  features: [
    { name: 'mask', port: 0, type: 'int64_t', shape: [1, 33] },
    { name: 'liverange_size', port: 0, type: 'float', shape: [1, 33] },
  ],
  inputs: [{ feature: 1, shape: 'log', gain: 1, mean: 0, spread: 1 }],
  network: { sizes: [1, 1], weights: Float32Array.of(1, 0) },
  outputSpec: [{ logging_name: 'index_to_evict', tensor_spec: eviction.decision }],
};

test.each([
  [4, false],
  [9, true],
])('an eviction policy is judged by spill cost: over %i loops, worse is %s', async (loops, isWorse) => {
  const values = Array.from({ length: 24 }, (_, i) => `v${i}`);
  const loop = (i: number) => `for (long j = 0; j < p[${i}]; j++) v${i} ^= v${(i * 7 + 1) % 24} * next(j);`;
  const { plain, advised, guarded } = threeWays({
    'f.c': `long next(long); long f(long *p, long n) { ${values.map((name, i) => `long ${name} = p[${i}];`).join(' ')}
      for (long i = 0; i < n; i++) { ${Array.from({ length: loops }, (_, i) => loop(i)).join(' ')} }
      return ${values.join(' * ')}; }`,
  });
  const line = `${LINUX} -O2 -ffile-compilation-dir=. -c f.c -fsave-optimization-record`;
  const policy = await policyFolder(EVICTS_LONGEST);
  await Promise.all([plain.plain(line), advised.cc(policy, line), guarded.cc(policy, line)]);
  const cost = (shop: typeof plain) => sum(eviction.functionCosts!(splitRemarks(shop.bytes('f.opt.yaml'))).values());
  expect(Math.sign(cost(advised) - cost(plain))).toBe(isWorse ? 1 : -1);
  expect(contents(guarded)).toEqual(contents(isWorse ? plain : advised));
});

test.each([
  '-g -gsplit-dwarf -fstack-usage -fsave-optimization-record',
  '--coverage -Xclang -coverage-data-file=out.gcda',
  '-MD -MF deps.d',
  '-foptimization-record-file=remarks.yaml',
  '-save-temps',
  '-Rpass=inline',
])('what %s writes belongs to the object that is kept', async (options) => {
  for (const source of ['grows.c', 'shrinks.c']) {
    const { plain, advised, guarded } = threeWays();
    const line = `${LINUX} -Oz -ffile-compilation-dir=. ${options} -c ${source} -o out.o`;
    const [plainRun, advisedRun, guardedRun] = await Promise.all([
      plain.plain(line, ...DEPENDS_ON_POLICY),
      advised.cc(always, line),
      guarded.cc(always, line),
    ]);
    const [kept, { stderr }] = advised.text('out.o') > plain.text('out.o') ? [plain, plainRun] : [advised, advisedRun];
    expect(guardedRun).toMatchObject({ exitCode: 0, stderr });
    expect(contents(guarded)).toEqual(contents(kept));
  }
});

describe('compiles plainly, and says why', () => {
  test.each([
    ['-S shrinks.c', 'cannot measure'],
    ['-S shrinks.c -o -', 'cannot measure'],
    ['-c shrinks.c -o -', 'cannot measure'],
    ['-c -emit-llvm shrinks.c', 'cannot measure'],
    ['-c -Xclang -emit-llvm-bc shrinks.c', 'cannot measure'],
    ['--target=powerpc64-ibm-aix -c shrinks.c', 'cannot measure'],
    ['-flto -c shrinks.c', '-flto'],
    ['-flto=thin -c shrinks.c', '-flto'],
  ])('for %s', async (line, cause) => {
    const { plain, guarded } = threeWays();
    const { stdout } = await plain.plain(`-Oz ${line}`);
    const stderr = expect.stringMatching(`^whittle: note: compiled without the policy, .*${cause}.*$`);
    expect(await guarded.cc(always, `-Oz ${line}`)).toMatchObject({ exitCode: 0, stdout, stderr });
    expect(contents(guarded)).toEqual(contents(plain));
  });

  test.each([
    [
      'a reward command',
      async () => [await policyFolder({ ...constantPolicy(true), measure: 'command' }), {}] as const,
    ],
    ['TMPDIR', () => [always, { env: { TMPDIR: path.join(workshop().cwd, 'gone') } }] as const],
    ['SIGSEGV', () => [always, { compiler: wrapped('[ $advised ] && kill -SEGV $$') }] as const],
    [
      'exit code 3',
      () =>
        [
          always,
          { compiler: wrapped(`[ $advised ] && { "${clang}" "$@"; [[ "$*" = *syntax-only* ]]; exit $(($? * 3)); }`) },
        ] as const,
    ],
  ])('for %s', async (cause, arrange) => {
    const { plain, guarded } = threeWays();
    const [policy, options] = await arrange();
    await plain.plain('-Oz -c shrinks.c');
    expect(await guarded.cc(policy, '-Oz -c shrinks.c', options)).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining(cause),
    });
    expect(contents(guarded)).toEqual(contents(plain));
  });
});

test('a probe that writes to /dev/null gets no note', async () => {
  expect(await workshop().cc(always, '-Oz -c shrinks.c -o /dev/null')).toMatchObject({ exitCode: 0, stderr: '' });
});

test.each(['-c broken.c', '-c broken.c shrinks.c', 'broken.c', '-c shrinks.c -o absent/out.o'])(
  '%s fails as it does with clang alone',
  async (line) => {
    const { plain, guarded } = threeWays({ 'broken.c': 'int f() { return missing; }' });
    const { stderr } = await plain.plain(`-Oz ${line}`);
    expect(await guarded.cc(always, `-Oz ${line}`)).toMatchObject({ exitCode: 1, stderr });
    expect(contents(guarded)).toEqual(contents(plain));
  },
);

test('a file that only has the name of the expected output is left alone', async () => {
  const shop = workshop({ 'shrinks.o': 'mine' });
  const elsewhere = workshop().cwd;
  expect(await shop.cc(always, '-Oz -c shrinks.c', { compiler: wrapped(`cd "${elsewhere}"`) })).toMatchObject({
    exitCode: 0,
  });
  expect(shop.bytes('shrinks.o').toString()).toBe('mine');
});

test.each(['SIGINT', 'SIGKILL'])('%s between the two compiles leaves no unjudged object', async (signal) => {
  const shop = workshop();
  const compiler = wrapped(`[ $advised ] || { kill -s ${signal} $PPID; exec sleep 1; }`);
  expect(await shop.cc(always, '-Oz -c grows.c', { compiler })).toMatchObject({ signal });
  expect(existsSync(path.join(shop.cwd, 'grows.o'))).toBe(false);
});
