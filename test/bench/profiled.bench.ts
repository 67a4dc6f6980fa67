// Register allocation on profiled programs: trained on one workload, rebuilt from source, and measured on another.
// --only zstd,astyle,cmark,mujs  --minutes 10 (or --steps N)  --keep FOLDER
import path from 'node:path';
import { execa } from 'execa';
import { countsInstructions } from '../../electron/compiler/instruction-counts';
import { locate } from '../../electron/compiler/toolchain-search';
import { loadCorpora } from '../../electron/corpus/corpora';
import { projectNamed } from '../../electron/corpus/samples/suite';
import { workloadTask, type WorkloadRun } from '../../electron/evaluation/profile/workload-task';
import type { Policy } from '../../electron/policy/policy';
import { loadPolicy, savePolicy } from '../../electron/policy/policy-file';
import type { Actor } from '../../electron/rollouts/actor';
import type { Rollout } from '../../electron/rollouts/job';
import { withWorkers } from '../../electron/rollouts/workers';
import type { Profile } from '../../shared/profile';
import { shellQuote } from '../../shared/shell-quote';
import { sum } from '../../shared/statistics';
import { estimateOf } from '../../shared/student-t';
import { CLI, whittleOk } from '../support/cli';
import { tempFolder } from '../support/temp';
import { buildProgram } from './programs/build';
import type { Table } from './table';
import { coldRun, geometricMean, percent, readFlags, sample } from './training';

const HERE = path.resolve('test/bench/programs');
const formatting = (style: string, file: string) => ['--options=none', `--style=${style}`, `--stdin=src/${file}`];

/** Each runs in its sources' folder. None of these programs had a part in the design of the learner. */
const PROGRAMS = {
  zstd: { sample: 'round-trip', training: ['lib/compress/zstd_fast.c'], other: ['lib/zdict.h', 'LICENSE'] },
  astyle: {
    sample: 'astyle',
    training: formatting('gnu', 'ASBeautifier.cpp'),
    other: formatting('google', 'astyle_main.cpp'),
  },
  cmark: { sample: 'cmark', training: ['test/spec.txt'], other: ['changelog.txt', 'README.md'] },
  mujs: { sample: 'mujs', training: [`${HERE}/training.es5`], other: [`${HERE}/other.es5`] },
};
const TIMED_PAIRS = 100;

async function count(executable: string, args: string[], directory: string): Promise<Required<WorkloadRun>> {
  const workload = { command: ['{program}', ...args], directory, timeoutSeconds: 600 };
  const run = await workloadTask.run({ workload, executable, valgrind: await locate('valgrind') }, tempFolder());
  if ('reason' in run || !run.counts) throw new Error(`${executable} was not counted: ${JSON.stringify(run)}`);
  return run as Required<WorkloadRun>;
}

/** The second's wall time over the first's. They take turns to go first. */
async function timeRatio(executables: string[], args: string[], cwd: string): Promise<string> {
  const logs = [];
  for (let pair = 0; pair < TIMED_PAIRS; pair++) {
    const times = [];
    for (const at of pair % 2 ? [0, 1] : [1, 0])
      times[at] = (await execa(executables[at], args, { cwd, stdout: 'ignore' })).durationMs;
    logs.push(Math.log(times[1] / times[0]));
  }
  const { mean, low: least, high: most } = estimateOf(logs);
  const [ratio, low, high] = [mean, least!, most!].map((log) => Math.exp(log).toFixed(3));
  return `${ratio}× (${low} to ${high})`;
}

/** Of the hot functions whose count the rule changes: how often each cheap cost tells which way. */
function predictions(corpus: string, profile: Profile, rule: Policy, counts: Map<string, number>[]) {
  return withWorkers({ problem: rule.problem }, new AbortController().signal, async (workers) => {
    const { modules } = await loadCorpora([{ path: corpus }], workers.settings.compiler);
    const hot = profile.modules.flatMap(({ functions }) => functions);
    const change = ([before, after]: Map<string, number>[], name: string) =>
      (after.get(name) ?? 0) - (before.get(name) ?? 0);
    const changed = hot.filter(({ symbol }) => change(counts, symbol) !== 0);
    async function agreement(keeps: (flag: string) => boolean) {
      const costsUnder = async (actor: Actor) => {
        const rollouts = modules.map((module) =>
          workers.rollout({ ...module, flags: module.flags.filter(keeps) }, actor),
        );
        return new Map((await Promise.all(rollouts)).flatMap((rollout) => [...(rollout as Rollout).functionCosts!]));
      };
      const costs = [await costsUnder({ kind: 'plain' }), await costsUnder({ kind: 'greedy', policy: rule })];
      const right = changed.filter(({ symbol }) => change(costs, symbol) * change(counts, symbol) > 0);
      return `${right.length} of ${changed.length}`;
    }
    const counted = sum(hot.map(({ symbol }) => counts[0].get(symbol) ?? 0));
    return {
      'Estimate over count': `${(sum(hot.map(({ estimate }) => estimate)) / counted).toFixed(2)}×`,
      'Spill cost is right': await agreement((flag) => !countsInstructions([flag])),
      'The estimate is right': await agreement(() => true),
    };
  });
}

export default async function profiled(flags: string[]): Promise<Table[]> {
  const { wants, budget, length, keep } = readFlags(flags, Object.keys(PROGRAMS), 10);
  const [rows, checks, savings] = [[], [], []] as [Record<string, string>[], Record<string, string>[], number[][]];
  for (const [name, { sample: project, training, other }] of Object.entries(PROGRAMS)) {
    if (!wants(name)) continue;
    const [corpus, folder] = [await sample(project, 'O2'), tempFolder()];
    const [sources, hot, policy, ruleFolder] = [
      `${corpus}/source`,
      `${folder}/hot`,
      `${folder}/policy`,
      `${folder}/rule`,
    ];
    const profiling = ['corpus', 'profile', corpus, '--workload', shellQuote(training), '--out', hot, '--json'];
    const profile = JSON.parse(await whittleOk(profiling, { cwd: sources })) as Profile;
    const { run, result } = await coldRun(`${name}-profiled`, { corpora: [{ path: hot }], ...budget }, keep);
    await whittleOk(['export', run.root, '--out', policy]);
    // The warm start is the rule.
    const rule = { ...(await loadPolicy(run.checkpoint(0))), choices: undefined };
    await savePolicy(ruleFolder, rule);

    const launcher = (...words: string[]) => [process.execPath, CLI, 'cc', '--policy', ...words, '--'];
    const withProfile = ['-O2', `-fprofile-use=${policy}/profile.profdata`];
    const builds = [
      { compileFlags: withProfile },
      { compileFlags: ['-O2'], launcher: launcher(policy) },
      { compileFlags: withProfile, launcher: launcher(ruleFolder, '--no-guard') },
    ];
    const executables = [];
    for (const [at, build] of builds.entries())
      executables.push(await buildProgram(projectNamed(project)!, { ...build, sources, out: `${folder}/build-${at}` }));
    const runs = await Promise.all(executables.map((executable) => count(executable, other, sources)));
    if (runs.some(({ output }) => output !== runs[0].output)) throw new Error(`${name} printed other output.`);
    const [plain, ...others] = runs.map(({ counts }) => sum(counts.values()));
    savings.push(others.map((total) => 1 - total / plain));
    rows.push({
      Program: name,
      LLVM: plain.toLocaleString('en'),
      Saved: percent(savings.at(-1)![0]),
      'On the training workload': percent(result.executed!.total.reward),
      'The rule': percent(savings.at(-1)![1]),
      'Wall time (95%)': await timeRatio(executables, other, sources),
    });
    const trained = await Promise.all([executables[0], executables[2]].map((each) => count(each, training, sources)));
    checks.push({
      Program: name,
      ...(await predictions(
        hot,
        profile,
        rule,
        trained.map(({ counts }) => counts),
      )),
    });
    console.error(JSON.stringify([rows.at(-1), checks.at(-1)]));
  }
  const [saved, byRule] = [0, 1].map((at) => percent(geometricMean(savings.map((each) => each[at]))));
  rows.push({ Program: 'geometric mean (target 2%)', LLVM: '', Saved: saved, 'The rule': byRule });
  return [
    { title: `Executed instructions on other inputs, after ${length} from a cold cache`, rows },
    { title: 'How well the cheap costs predict a count', rows: checks },
  ];
}
