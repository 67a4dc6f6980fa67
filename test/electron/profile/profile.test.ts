import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { countedAbove, parseInstructionCounts } from '../../../electron/compiler/instruction-counts';
import { run } from '../../../electron/compiler/subprocess';
import { findCompiler } from '../../../electron/compiler/toolchain';
import { grantConsent } from '../../../electron/consent';
import { extractFunctions } from '../../../electron/corpus/profile/extract-functions';
import { evaluate } from '../../../electron/evaluation/evaluate';
import { profileCorpus, workloadOf } from '../../../electron/evaluation/profile/profile-corpus';
import { risksOfWorkload } from '../../../electron/evaluation/profile/runnable';
import { workloadTask } from '../../../electron/evaluation/profile/workload-task';
import { chooseVariants } from '../../../electron/policy/choices';
import { loadPolicy } from '../../../electron/policy/policy-file';
import { checkedConfig } from '../../../electron/training/folder/config-schema';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { sum } from '../../../shared/statistics';
import { whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { optionalProgram } from '../../support/tools';
import { constantPolicy } from '../policy/constant-policy';
import { BUILD, recordedProgram } from './program';

const valgrind = await optionalProgram('valgrind');
const context = { signal: new AbortController().signal, report() {} };
const folder = tempFolder();
const [hot, policy] = ['hot é', 'policy é'].map((name) => path.join(folder, name));
const training = new RunFolder(path.join(folder, 'run'));
let app, profile;

async function profiled(settings) {
  const request = { corpus: app.corpus, out: path.join(tempFolder(), 'hot'), directory: app.cwd, ...settings };
  await grantConsent(risksOfWorkload(workloadOf(request)));
  return profileCorpus(request, context);
}

beforeAll(async () => {
  app = await recordedProgram();
  // On demand, the workload goes wrong in every run but the first, which is LLVM's.
  app.write('work.sh', '"$1" 20000; if [ -e fault ]; then [ -e seen ] && . ./fault; : > seen; fi');
  profile = await profiled({ out: hot, workload: 'sh work.sh {program}' });
  app.write('config.json', JSON.stringify({ corpora: [{ path: hot }], steps: 1 }));
  await whittleOk(['train', '--config', path.join(app.cwd, 'config.json'), '--out', training.root]);
  await whittleOk(['export', training.root, '--out', policy]);
}, 120_000);

test('the hot functions are cut out, and cost alone what they cost in their module', async () => {
  expect(profile.warnings).toEqual([]);
  expect(profile.modules.map(({ name, functions }) => [name, functions.map((each) => each.name)])).toEqual([
    ['hot.o', ['mix', 'look']],
  ]);
  const { rows } = await training.result();
  expect(rows[0].baseline).toBe(sum(profile.modules[0].functions.map(({ estimate }) => estimate)));
});

test.skipIf(!valgrind)(
  "a rebuild with the export executes what the run counted, and a cold file is LLVM's",
  async () => {
    const { executed } = await training.result();
    expect(executed.counted).toBe(true);
    expect(executed.total.reward).toBeGreaterThan(0);
    async function countsOf(script, options) {
      expect(await app.build(script, options)).toBe('');
      const workload = { command: ['{program}', '20000'], directory: app.cwd, timeoutSeconds: 60 };
      const { counts } = await workloadTask.run(
        { workload, executable: path.join(app.cwd, 'app'), valgrind },
        tempFolder(),
      );
      return { counts: executed.functions.map(({ name }) => counts.get(name)), cold: app.bytes('cold.o') };
    }
    const plain = await countsOf(BUILD.replace('$FLAGS', `'-fprofile-use=${policy}/profile.profdata'`));
    const tuned = await countsOf(BUILD, ['--policy', policy]);
    expect(plain.counts).toEqual(executed.functions.map(({ baseline }) => baseline));
    expect(tuned.counts).toEqual(executed.functions.map((each) => each.policy));
    expect(tuned.cold).toEqual(plain.cold);
    expect(profile.modules[0].estimate / sum(plain.counts)).toBeCloseTo(1, 1);
  },
);

test('a workload that prints other output under a policy is not scored', async () => {
  app.write('fault', 'echo wrong');
  const evaluating = evaluate(await loadPolicy(policy), { corpora: [{ path: hot }] }, context);
  await expect(evaluating).rejects.toThrow('printed other output than under LLVM');
  app.write('fault', '');
});

test('a run of the workload that fails or hangs gives its cause', async () => {
  const reasonOf = async (timeoutSeconds, ...command) => {
    const workload = { command, directory: app.cwd, timeoutSeconds };
    return (await workloadTask.run({ workload, executable: path.join(app.cwd, 'app') }, tempFolder())).reason;
  };
  expect([await reasonOf(60, '{program}'), await reasonOf(0.2, 'sleep', '60')]).toEqual([
    'exited with code 3',
    'timed out after 0.2 s',
  ]);
});

test('a workload whose output varies, and a file that is no profile, are refused with nothing left behind', async () => {
  const out = path.join(folder, 'refused');
  await expect(profiled({ out, workload: `sh -c '"$0" 9; echo $$' {program}` })).rejects.toThrow(
    'other output each time',
  );
  await expect(profiled({ out, profdata: path.join(app.cwd, 'hot.c') })).rejects.toThrow('is no profile');
  expect(existsSync(out)).toBe(false);
});

test('after the source moves on, its profile is named as stale, and the launcher says so', async () => {
  const source = app.bytes('hot.c').toString();
  app.write('hot.c', source.replaceAll('look(', 'peek(').replace('v0 = peek', 'if (v7 == 5) rare(1); v0 = peek'));
  await app.record('cc -O2 -c hot.c; cc -fuse-ld=lld main.o hot.o cold.o -o app');
  const { warnings } = await profiled({ profdata: path.join(policy, 'profile.profdata') });
  expect(warnings.join('\n')).toMatch(/is stale: 1 function .* mix\..*\n.*does not match .* hot\.c;look/);
  expect(await app.build('cc -O2 -Werror -c hot.c', ['--policy', policy])).toContain(
    'has changed since the policy was tuned',
  );
});

test("someone else's policy cannot hand the compiler an option", async () => {
  const stored = JSON.parse(readFileSync(path.join(policy, 'policy.json'), 'utf8'));
  stored.choices[0].options = ['-load=evil.so'];
  app.write('policy.json', JSON.stringify(stored));
  await expect(loadPolicy(app.cwd)).rejects.toThrow('not an option that a policy may set');
});

test('settings that do not suit the kind of corpus are refused', () => {
  const corpora = [{ path: '.' }];
  expect(() => checkedConfig({ corpora, problem: 'eviction', learner: 'choice' })).toThrow('needs a profiled corpus');
  expect(() => checkedConfig({ corpora, profiled: true, sampler: 'whole' })).toThrow('is past inlining');
});

test('each function takes the variant that costs least there, and one that failed is passed over', () => {
  const base = constantPolicy(true);
  const alternatives = [1, 2].map((weight) => base.network.weights.map(() => weight));
  const costs = [
    new Map([
      ['f', 5],
      ['g', 1],
    ]),
    undefined,
    new Map([
      ['f', 2],
      ['g', 3],
    ]),
  ];
  const chosen = chooseVariants({ ...base, alternatives }, costs);
  expect(chosen.cost).toBe(3);
  expect(chosen.policy.functions.map(({ weights }) => weights)).toEqual([alternatives[1], base.network.weights]);
});

test('extraction keeps aliases, label tables, comdats and quoted names valid', async () => {
  const ir = `$inline = comdat any
@alias = alias i32 (), ptr @aliased
@labels = constant ptr blockaddress(@jumps, %there)
define i32 @aliased() {
  ret i32 1
}
define internal i32 @jumps() {
  br label %there
there:
  ret i32 2
}
define linkonce_odr i32 @inline() comdat align 2 {
  ret i32 3
}
define i32 @"h\\C3\\A9"() {
  %a = call i32 @inline()
  %b = call i32 @jumps()
  ret i32 %a
}
`;
  const args = ['-cc1', '-S', '-disable-llvm-passes', '-x', 'ir', '-', '-o', '-'];
  const assembly = await run((await findCompiler()).path, args, { input: extractFunctions(ir, new Set(['hé'])) });
  expect(assembly).toMatch(/hé":[^]*\binline\b[^]*\bjumps\b/);
  expect(assembly).not.toMatch(/^(inline|jumps):/m);
});

test('a block costs its instructions times its count, and a count beyond the profile is found out', () => {
  const block = (name, count, ...mix) =>
    `--- !Analysis\nName: InstructionMix\nFunction: ${name}\nHotness: ${count}\nArgs:` +
    mix.map((times, at) => `\n  - INST_OP${at}: '${times}'`).join('');
  const records = [block('f', 10, 2, 3), block('f', 1, 4), block('g', 6e9, 1)];
  expect(parseInstructionCounts(records).get('f')).toBe(54);
  expect(countedAbove(records, 1e6)).toEqual(new Set(['g']));
});
