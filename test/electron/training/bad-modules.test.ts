import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { memoryLimiter } from '../../../electron/compiler/subprocess';
import { whittle } from '../../support/cli';
import { advised, faultyClang } from '../../support/faulty-clang';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';

const clang = await faultyClang();
const corpus = await tinyCorpus();
const everyModule = { learner: 'es', sampler: 'whole', cache: false, es: { directions: 1, sigma: 1 } } as const;
const reproduce = (command: string) => execa('sh', ['-c', command], { cwd: tempFolder(), reject: false });
const namesAt = async ({ run }: Trial, step: number) =>
  (await run.moduleTable(step)).rows.map(({ name }) => name).sort();

test('a module that crashes clang is set aside, alike across a resume, and its reproducer repeats the compile', async () => {
  // The object's checksum in the message shows which decisions were taken.
  clang.inject(
    advised('/b.o'),
    `"$clang" "$@"; for word; do [ "$last" = -o ] && out=$word; last=$word; done
    echo "crashed on $(cksum < "$out")" >&2; kill -SEGV $$`,
  );
  const [calm, resumed] = [1, 2].map((jobs) => new Trial(tinyConfig(corpus, { ...everyModule, steps: 2, jobs })));
  const { stderr } = await calm.finish('--clang', clang.path);
  await resumed.finish('--clang', clang.path, '--steps', '1');
  await resumed.finish('--steps', '2');
  const [expected, found] = [await calm.essence(), await resumed.essence()];
  expect(expected.setAside).toEqual({ '0/b.o': 1 });
  expect([found.setAside, found.policy, found.learner]).toEqual([expected.setAside, expected.policy, expected.learner]);
  // Until then the module voided each reward of the whole corpus.
  expect((await calm.run.metrics()).map(({ accepted }) => accepted)).toEqual([undefined, 0, 1]);
  expect(await namesAt(calm, 2)).toEqual(['a.o', 'c.o', 'd.o']);

  const failures = await calm.run.failures();
  expect(failures.at(-1)).toMatchObject({
    name: 'b.o',
    step: 1,
    reason: 'set aside, since it keeps failing: clang was killed by SIGSEGV',
  });
  expect(new Set(failures.map((failure) => failure.stderr)).size).toBeGreaterThan(1);
  for (const failure of failures) {
    expect(stderr).toContain(`${failure.stderr}\nReproduce it with: ${failure.reproducer}`);
    expect((await reproduce(failure.reproducer)).stderr).toContain(failure.stderr);
  }
});

test('a module that was set aside comes back when its cause has gone', async () => {
  clang.inject(advised('/b.o'), 'exit 1');
  const trial = new Trial(tinyConfig(corpus, { ...everyModule, steps: 2 }));
  const { stdout } = await trial.finish('--clang', clang.path);
  expect(stdout).toContain('Failed: b.o (train): clang exited with');
  expect((await trial.essence()).setAside).toEqual({ '0/b.o': 1 });
  clang.heal();
  expect((await trial.finish('--steps', '3')).stderr).toContain('b.o compiles again');
  expect(await namesAt(trial, 3)).toEqual(['a.o', 'b.o', 'c.o', 'd.o']);
  expect((await trial.run.result())?.all).toMatchObject({ modules: 4, failed: 0, leftOut: 0 });
});

test('it comes back within one process too', async () => {
  clang.inject('*/b.o.bc*', 'if mkdir "$here/once" 2> /dev/null; then exit 1; fi');
  const trial = new Trial(tinyConfig(corpus, { ...everyModule, steps: 2 }));
  await trial.finish('--clang', clang.path);
  expect([await namesAt(trial, 1), await namesAt(trial, 2)]).toEqual([
    ['a.o', 'c.o', 'd.o'],
    ['a.o', 'b.o', 'c.o', 'd.o'],
  ]);
});

test('a hang costs that rollout only', async () => {
  clang.inject(advised('/b.o'), 'if mkdir "$here/hung" 2> /dev/null; then echo stuck >&2; sleep 100; fi');
  const trial = new Trial(tinyConfig(corpus, { ...everyModule, steps: 1, timeoutSeconds: 3 }));
  await trial.finish('--clang', clang.path);
  expect(await trial.run.failures()).toMatchObject([
    { name: 'b.o', reason: 'clang timed out after 3 s', stderr: 'stuck' },
  ]);
  expect(await namesAt(trial, 1)).toContain('b.o');
  expect(await trial.leftovers()).toEqual([]);
});

test.runIf(process.platform === 'linux')('a module that eats memory is set aside, with a reproducer', async () => {
  expect(memoryLimiter(256), 'prlimit is missing').not.toEqual([]);
  writeFileSync(path.join(clang.folder, 'hungry.c'), 'char big[1 << 26] = { [(1 << 26) - 1] = 1 };');
  clang.inject('*/c.o.bc*', 'exec "$clang" -cc1 -emit-llvm-only "$here/hungry.c"');
  const trial = new Trial(tinyConfig(corpus, { ...everyModule, steps: 1, memoryLimitMb: 256 }));
  await trial.finish('--clang', clang.path);
  const failures = await trial.run.failures();
  expect(failures).toMatchObject([{ name: 'c.o', stderr: expect.stringMatching(/out of memory|bad_alloc/) }]);
  expect((await reproduce(failures[0].reproducer)).stderr).toMatch(/out of memory|bad_alloc/);
  expect(await namesAt(trial, 1)).toEqual(['a.o', 'b.o', 'd.o']);
});

test('weights that are not finite stop the run, and the last good checkpoint can be exported', async () => {
  const trial = new Trial(tinyConfig(corpus, { learner: 'es', es: { directions: 1, sigma: 1, learningRate: 1e300 } }));
  expect(await trial.train()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Step 1 gave weights that are not'),
  });
  expect(await trial.run.status()).toMatchObject({ state: 'failed', step: 0, bestStep: 0 });
  expect(await trial.run.checkpointSteps()).toEqual([0]);
  expect((await whittle(['export', trial.run.root, '--out', tempFolder()])).stdout).toContain('Exported step 0');
});
