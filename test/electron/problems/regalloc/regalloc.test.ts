import { deepStrictEqual } from 'node:assert';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readObject } from '../../../../electron/compiler/objects/read-object';
import { splitRemarks } from '../../../../electron/compiler/remarks';
import { run } from '../../../../electron/compiler/subprocess';
import { elementCount } from '../../../../electron/compiler/tensor-spec';
import { findTool } from '../../../../electron/compiler/toolchain';
import { evaluate } from '../../../../electron/evaluation/evaluate';
import { distributionOf } from '../../../../electron/policy/distributions';
import { Layout } from '../../../../electron/policy/layout';
import { withWeights } from '../../../../electron/policy/policy';
import { loadPolicy } from '../../../../electron/policy/policy-file';
import { Scorer } from '../../../../electron/policy/scorer';
import { writePolicyFolder } from '../../../../electron/policy/tflite/policy-folder';
import { parseSpillCosts } from '../../../../electron/problems/regalloc/spill-cost';
import { observationAt } from '../../../../electron/rollouts/trajectory-recorder';
import { Random } from '../../../../shared/random';
import { whittle, whittleOk } from '../../../support/cli';
import { rolloutsOf } from '../../../support/rollouts';
import { tempFolder } from '../../../support/temp';
import { crowdedCorpus } from '../../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../../support/trials';
import { loadTflite } from '../../policy/tflite/lite-runtime';

const corpus = await crowdedCorpus();

async function trained(problem: 'eviction' | 'priority', learner: 'credit' | 'ppo') {
  const trial = new Trial(tinyConfig(corpus, { problem, learner, hiddenUnits: undefined, steps: 1 }));
  const { stdout } = await trial.finish();
  const folder = path.join(tempFolder(), 'policy');
  await whittleOk(['export', trial.run.root, '--step', '1', '--out', folder]);
  const policy = await loadPolicy(folder);
  const rollouts = await rolloutsOf(corpus, problem);
  const greedy = await rollouts.rollout(rollouts.modules[3], { kind: 'greedy', policy });
  const observations = [...greedy.trajectory.actions.keys()].map((index) => observationAt(greedy.trajectory, index));
  return { ...rollouts, trial, stdout, folder, policy, greedy, observations };
}
const TRAINED = { eviction: await trained('eviction', 'credit'), priority: await trained('priority', 'ppo') };

test("a function's spill cost has LLVM's weights, and leaves its loops' remarks out", () => {
  const remark = (name: string, costs: Record<string, number>) =>
    `--- !Missed\nPass: regalloc\nName: ${name}\nFunction: f\nArgs:\n${Object.entries(costs)
      .map(([kind, cost]) => `  - Total${kind}Cost: '${cost.toExponential(6)}'`)
      .join('\n')}\n...\n`;
  const yaml =
    remark('SpillReloadCopies', { Spills: 1, FoldedSpills: 10, Reloads: 100, FoldedReloads: 1000, Copies: 5 }) +
    remark('LoopSpillReloadCopies', { Reloads: 100 });
  expect(parseSpillCosts(splitRemarks(Buffer.from(yaml)))).toEqual(new Map([['f', 1 + 10 + 400 + 4000 + 1]]));
});

describe.each(['eviction', 'priority'] as const)('%s', (problem) => {
  const { trial, stdout, folder, policy, greedy, observations, modules, compiler, rollout } = TRAINED[problem];

  test('a step moves the weights, and reports a proxy with compile times', async () => {
    expect((await loadPolicy(trial.run.checkpoint(0))).network.weights).not.toEqual(policy.network.weights);
    expect(stdout).toMatch(/spill cost .* rests on guessed frequencies/);
    const [, step] = await trial.run.metrics();
    expect(Math.abs(step.approx_entropy - step.entropy)).toBeLessThan(0.3);
    for (const row of (await trial.run.result())!.rows)
      expect(Math.min(row.baseline, row.seconds!, row.baselineSeconds!)).toBeGreaterThan(0);
  });

  test('skipping the optimizer changes neither the questions nor the object', async () => {
    const quick = await rollout(modules[3], { kind: 'greedy', policy }, { codegenOnly: true });
    // `toEqual` takes many seconds over the observations.
    deepStrictEqual(quick, { ...greedy, seconds: undefined });
    expect(greedy.functionCosts!.size).toBe(3);
  });

  test('LiteRT gives the replies that Whittle does', async () => {
    const model = await loadTflite(readFileSync(path.join(folder, 'model.tflite')));
    let differing = 0;
    for (const [index, observation] of observations.entries()) {
      const [reply] = await model.run(observation, policy.features);
      const answer = problem === 'priority' ? Math.floor(reply.readFloatLE()) : Number(reply.readBigInt64LE());
      differing += Number(answer !== greedy.trajectory.actions[index]);
    }
    expect(observations.length).toBeGreaterThan(20);
    // Rounding can tip a near tie.
    expect(differing / observations.length).toBeLessThan(0.01);
  });

  test('the guard gives each function its best alternative, as evaluate reckons', async () => {
    const [{ name, flags, bitcode }, cwd] = [modules[3], tempFolder()];
    const command = [compiler.path, ...flags, '-x', 'ir', bitcode, '-o', 'out.o', '-Rpass-missed=regalloc'];
    const { stderr } = await whittle(['cc', '--policy', folder, '--', ...command], { cwd });
    const weights = { spills: 1, 'folded spills': 1, reloads: 4, 'folded reloads': 4, copies: 0.2 };
    const costs = stderr
      .split('\n')
      .filter((line) => line.includes('generated in function'))
      .join()
      .matchAll(/(\S+) total ([a-z ]+?) cost/g);
    const built = [...costs].reduce((total, [, cost, kind]) => total + weights[kind] * Number(cost), 0);
    const context = { signal: new AbortController().signal, report() {} };
    const { chosen, total } = await evaluate(
      await loadPolicy(folder),
      { corpora: [{ path: corpus, subset: [name] }] },
      context,
    );
    expect(built).toBeCloseTo(chosen.policy, 2);
    expect(chosen.policy).toBeLessThanOrEqual(Math.min(total.baseline, total.policy));
  });

  test('whittle cc and whittle evaluate make the same object', async () => {
    const [{ flags, bitcode }, object] = [modules[3], path.join(tempFolder(), 'out.o')];
    await whittleOk([
      'cc',
      '--policy',
      folder,
      '--no-guard',
      '--',
      compiler.path,
      ...flags,
      '-x',
      'ir',
      bitcode,
      '-o',
      object,
    ]);
    expect(readObject(readFileSync(object))).toEqual(greedy.object);
    const evaluation = JSON.parse(await whittleOk(['evaluate', '--policy', folder, '--corpus', corpus, '--json']));
    expect(evaluation.unit).toBe('spill cost');
    expect(evaluation.modules[3]).toMatchObject({ policy: greedy.cost, bytes: { policy: greedy.object.text } });
  });
});

describe('eviction', () => {
  const { trial, policy, folder, greedy, observations, modules, compiler, rollout } = TRAINED.eviction;
  const layout = new Layout(policy.features);

  test('the warm start follows its teacher', async () => {
    expect((await trial.run.metrics())[0].imitation_agreement).toBeGreaterThan(0.8);
  });

  test('no weights and no features draw an illegal index, from Whittle or from the exported graph', async () => {
    const random = new Random('wild');
    const floatsAt = policy.features.flatMap((feature) => Array(elementCount(feature)).fill(feature.type === 'float'));
    for (const scale of [0, 1, 3e38]) {
      const wild = withWeights(
        policy,
        policy.network.weights.map(() => scale * (2 * random.uniform() - 1)),
      );
      const out = tempFolder();
      await writePolicyFolder(out, wild);
      const model = await loadTflite(readFileSync(path.join(out, 'model.tflite')));
      const [scorer, distribution] = [new Scorer(wild), distributionOf(wild)];
      for (const seen of observations.slice(0, 40)) {
        const observation = seen.map((value, at) =>
          floatsAt[at] && random.uniform() < 0.1 ? [NaN, Infinity][random.below(2)] : value,
        );
        const logits = scorer.logits(observation);
        const exported = Number((await model.run(observation, policy.features))[0].readBigInt64LE());
        const answers = [distribution.greedy(logits), distribution.sample(logits, random), exported];
        expect(answers.filter((answer) => !(answer >= 0 && layout.isLegal(observation, answer)))).toEqual([]);
      }
    }
  });

  test('each function of a perturbed compile has its own weights, in the cache too', async () => {
    const [actor, cacheFolder] = [{ kind: 'perturbed', policy, distance: 1, seed: 'far' } as const, tempFolder()];
    const first = await rollout(modules[3], actor, { cacheFolder });
    expect(first.functionCosts).not.toEqual(greedy.functionCosts);
    deepStrictEqual(await rollout(modules[3], actor, { cacheFolder }), { ...first, compiles: 0 });
  });

  const llvm = path.resolve(realpathSync(compiler.path), '../..');
  const hasHeaders = existsSync(path.join(llvm, 'include/llvm/Analysis/ReleaseModeModelRunner.h'));
  if (!hasHeaders)
    process.stderr.write(`\n*** SKIPPING the eviction model's C++ test: LLVM's headers are not in ${llvm}. ***\n\n`);
  test.skipIf(!hasHeaders)("the C++ export decides alike inside LLVM's ReleaseModeModelRunner", async () => {
    const [clangxx, libraries] = [await findTool(compiler, 'clang++'), path.join(llvm, 'lib')];
    await run(clangxx, ['-std=c++11', '-Wall', '-Wextra', '-Werror', '-fsyntax-only', 'RegAllocPriorityModel.cpp'], {
      cwd: TRAINED.priority.folder,
    });
    await run(
      clangxx,
      [
        '-std=c++17',
        '-fno-rtti',
        '-I.',
        `-I${llvm}/include`,
        path.join(import.meta.dirname, 'eviction-runner.cpp'),
        'RegAllocEvictModel.cpp',
        `-L${libraries}`,
        `-Wl,-rpath,${libraries}`,
        '-lLLVM',
        '-o',
        'runner',
      ],
      { cwd: folder },
    );
    const features = policy.features.flatMap((feature) => [feature.name, feature.type, String(elementCount(feature))]);
    const answers = await run(path.join(folder, 'runner'), features, {
      input: greedy.trajectory.observations.join(' '),
    });
    expect(answers.split('\n').map(Number)).toEqual([...greedy.trajectory.actions]);
  });
});

describe('the development mode', () => {
  test('says so when clang lacks TFLite', async () => {
    const { stderr, exitCode } = await whittle([
      'evaluate',
      '--policy',
      TRAINED.eviction.folder,
      '--corpus',
      corpus,
      '--mode',
      'development',
    ]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('was built without TFLite')]);
  });

  test.each([
    ['eviction', '-regalloc-enable-advisor=development -mllvm -regalloc-model='],
    ['priority', '-regalloc-enable-priority-advisor=development -mllvm -regalloc-priority-model='],
  ] as const)("passes LLVM's %s flags and a whole policy folder", async (problem, flags) => {
    const { attempt, modules, compiler, policy, folder } = TRAINED[problem];
    // A compiler that fails at once leaves the command and its folder as a reproducer.
    const failing = { compiler: { ...compiler, path: 'false' }, mode: 'development', sizesOnly: true } as const;
    const result = await attempt(modules[0], { kind: 'greedy', policy }, failing);
    const kept = !result.ok && result.reproducer.split(flags)[1].split(' ')[0];
    for (const file of ['model.tflite', 'output_spec.json'])
      expect(readFileSync(`${kept}/${file}`)).toEqual(readFileSync(`${folder}/${file}`));
  });
});
