import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { run } from '../../../../electron/compiler/subprocess';
import { findCompiler, findTool } from '../../../../electron/compiler/toolchain';
import { writeEmbeddedModel } from '../../../../electron/policy/cpp/embedded-model';
import type { Policy } from '../../../../electron/policy/policy';
import { tempFolder } from '../../../support/temp';
import { decisionsOf, deferring, evenPolicy, type Observed, observeSmallCorpus } from '../test-policies';

const compiler = await findCompiler();
const clangxx = await findTool(compiler, 'clang++');
const llvm = path.resolve(realpathSync(compiler.path), '../..');
const hasHeaders = existsSync(path.join(llvm, 'include/llvm/Analysis/ReleaseModeModelRunner.h'));
if (!hasHeaders)
  process.stderr.write(
    `\n*** SKIPPING the test of ReleaseModeModelRunner.h: LLVM's headers are not in ${llvm}. ***\n\n`,
  );

const folder = tempFolder();
let observed: Observed;
let policy: Policy;
beforeAll(async () => {
  observed = await observeSmallCorpus();
  policy = deferring(evenPolicy(observed, [24, 40, 8]), observed);
  await writeEmbeddedModel(folder, policy);
});

test('the source needs only the standard library, as C++11 without warnings', async () => {
  await run(clangxx, ['-std=c++11', '-O2', '-Wall', '-Wextra', '-pedantic', '-Werror', '-c', 'InlinerSizeModel.cpp'], {
    cwd: folder,
  });
  expect(existsSync(path.join(folder, 'InlinerSizeModel.o'))).toBe(true);
});

test.skipIf(!hasHeaders)("it decides as Whittle does inside LLVM's ReleaseModeModelRunner", async () => {
  const libraries = path.join(llvm, 'lib');
  await run(
    clangxx,
    [
      '-std=c++17',
      '-fno-rtti',
      '-I.',
      `-I${llvm}/include`,
      path.join(import.meta.dirname, 'release-runner.cpp'),
      'InlinerSizeModel.cpp',
      `-L${libraries}`,
      `-Wl,-rpath,${libraries}`,
      '-lLLVM',
      '-o',
      'runner',
    ],
    { cwd: folder },
  );

  // The features come in another order, after one that the policy lacks.
  const names = ['added_by_a_later_llvm', ...observed.features.map(({ name }) => name).reverse()];
  const input = observed.observations.map((row) => [7, ...row.toReversed()].join(' ')).join('\n');
  const decisions = (await run(path.join(folder, 'runner'), names, { input })).split('\n').map(Number);
  expect(decisions).toEqual(decisionsOf(policy, observed.observations));
  expect(decisions).not.toEqual(decisionsOf({ ...policy, deferral: undefined }, observed.observations));
  expect(new Set(decisions)).toEqual(new Set([0, 1]));
});
