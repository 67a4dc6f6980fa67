import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesNaming } from '../../electron/rollouts/reaper';
import { RunFolder } from '../../electron/training/folder/run-folder';
import type { RunConfigInput } from '../../shared/run-config';
import { whittle } from './cli';
import { tempFolder } from './temp';

const MEASURED = [
  'seconds',
  'compiles',
  'cache_hits',
  'rollouts',
  'compiles_per_second',
  'clang_cpu_share',
  'memory_mb',
  'failures',
];

/** Those that the quick tests and the fixtures cover. The soak test has the rest too. */
export const LEARNERS = ['credit', 'es', 'ppo'];

/** Settings under which a step on the tiny corpus takes a few compiles. */
export function tinyConfig(corpus: string, settings: Partial<RunConfigInput> = {}): RunConfigInput {
  return {
    corpora: [{ path: corpus }],
    hiddenUnits: [8],
    steps: 3,
    jobs: 1,
    validationShare: 0.25,
    testShare: 0,
    credit: { updates: 200, probes: 2, flipsPerFunction: 1 },
    es: { directions: 2, modulesPerStep: 2, sigma: 1 },
    ppo: { modulesPerStep: 2, rolloutsPerModule: 2, validateEvery: 2 },
    'trust-region': { directions: 2, modulesPerStep: 2, sigma: 1 },
    dqn: { modulesPerStep: 2, rolloutsPerModule: 2, updates: 20 },
    'weighted-imitation': { modulesPerStep: 2, rolloutsPerModule: 2, updates: 20 },
    ...settings,
  };
}

/** A run that is trained through the real command line, with a folder of its own for scratch files. */
export class Trial {
  readonly run: RunFolder;
  readonly env: Record<string, string> = { TMPDIR: tempFolder() };
  private readonly configFile = path.join(tempFolder(), 'config.json');

  constructor(config: RunConfigInput, root = path.join(tempFolder(), 'run')) {
    this.run = new RunFolder(root);
    writeFileSync(this.configFile, JSON.stringify(config));
  }

  /** Starts the run, or resumes it if it exists. */
  train(...flags: string[]) {
    const { root } = this.run;
    const which = existsSync(this.run.file('config.json'))
      ? ['--resume', root]
      : ['--config', this.configFile, '--out', root];
    return whittle(['train', ...which, ...flags], { env: this.env });
  }

  async finish(...flags: string[]) {
    const ended = await this.train(...flags);
    const hasFinished = !ended.failed && (await this.run.status()).state === 'finished';
    if (!hasFinished) throw new Error(`The run did not finish:\n${ended.stderr}`);
    return ended;
  }

  /** All of the run that must not depend on timing, the cache or interruptions. */
  async essence() {
    const { run } = this;
    const { policy, learner, best, setAside } = JSON.parse(readFileSync(run.file('state.json'), 'utf8'));
    const unmeasured = (rows = [] as object[]) =>
      rows.map((row) => ({ ...row, best: 0, seconds: 0, baselineSeconds: 0 }));
    const policyAt = (step: number) => readFileSync(path.join(run.checkpoint(step), 'policy.json'), 'utf8');
    const rowsAt = async (step: number) => unmeasured((await run.moduleTable(step)).rows);
    const result = await run.result();
    return {
      policy,
      learner,
      best,
      setAside,
      metrics: (await run.metrics()).map((line) => Object.entries(line).filter(([name]) => !MEASURED.includes(name))),
      checkpoints: (await run.checkpointSteps()).map(policyAt),
      tables: await Promise.all((await run.moduleTableSteps()).map(rowsAt)),
      result: { ...result, rows: unmeasured(result?.rows) },
      files: readdirSync(run.root, { recursive: true, encoding: 'utf8' })
        .filter((name) => !name.startsWith('reproducers'))
        .map((name) => name.replace(/tfevents\.\d+/, 'tfevents'))
        .sort(),
    };
  }

  /** The processes and scratch files that are still there once the watchdog has had its time. */
  leftovers() {
    return leftoversIn(this.env.TMPDIR);
  }
}

export async function leftoversIn(scratch: string) {
  const look = () => [
    ...processesNaming(`${scratch}/whittle-`),
    ...readdirSync(scratch).filter((name) => name.startsWith('whittle-')),
  ];
  for (let waits = 0; waits < 200 && look().length > 0; waits++) await sleep(50);
  return look();
}

/** Resolves when a training process has logged the end of a step, or has ended. */
export function nextStep(training: ReturnType<Trial['train']>): Promise<unknown> {
  const logged = new Promise((resolve) => training.stderr.on('data', (text) => /^step \d/m.test(text) && resolve(0)));
  return Promise.race([training, logged]);
}
