import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import type { StepMetrics } from '../../shared/metrics';
import { type RunConfig, runConfigSchema } from '../../shared/run-config';
import {
  type ModuleTable, moduleTableSchema, type RunFailure, type RunResult, runResultSchema,
  type RunSetup, runSetupSchema, type RunStatus, runStatusSchema,
} from '../../shared/run-records';
import { ifPresent, readJson, readText, writeJson, writeWhole } from '../files';

/** `pause` ends the process and can be resumed; `stop` chooses the best checkpoint and finishes. */
export type RunRequest = 'pause' | 'stop';

/** The files of one run. The training process writes them; any other process may read them meanwhile. */
export class RunFolder {
  readonly root: string;

  constructor(root: string) {
    this.root = path.resolve(root);
  }

  /** Makes a queued run, which `whittle train --resume` starts. */
  static async create(root: string, config: RunConfig): Promise<RunFolder> {
    const run = new RunFolder(root);
    if ((await ifPresent(readdir(run.root)))?.length) {
      throw new UserError(`${run.root} is not empty. Choose another folder, or go on with "whittle train --resume".`);
    }
    await run.writeStatus({
      version: 1, state: 'queued', activity: 'Waiting to start', step: -1, seconds: 0, compiles: 0, progress: 0,
      createdAt: new Date().toISOString(),
    });
    await writeJson(run.file('config.json'), config);
    return run;
  }

  file(...parts: string[]): string {
    return path.join(this.root, ...parts);
  }

  async config(): Promise<RunConfig> {
    if (!existsSync(this.file('config.json'))) {
      throw new UserError(`${this.root} is not a run: it has no config.json. Name a folder made by "whittle train --out".`);
    }
    return readJson(this.file('config.json'), runConfigSchema);
  }

  /** Stores the settings that a resumed run was given, so that config.json stays true. */
  async amendConfig(config: RunConfig, changes: Partial<RunConfig>): Promise<RunConfig> {
    if (Object.keys(changes).length === 0) return config;
    const amended = { ...config, ...changes };
    await writeJson(this.file('config.json'), amended);
    return amended;
  }

  async status(): Promise<RunStatus> {
    const status = await readJson(this.file('status.json'), runStatusSchema);
    return status.state === 'running' && !isAlive(status.pid) ? { ...status, state: 'interrupted' } : status;
  }

  writeStatus(status: RunStatus): Promise<void> {
    return writeJson(this.file('status.json'), status);
  }

  setup(): Promise<RunSetup | undefined> {
    return ifPresent(readJson(this.file('setup.json'), runSetupSchema));
  }

  result(): Promise<RunResult | undefined> {
    return ifPresent(readJson(this.file('result.json'), runResultSchema));
  }

  metrics(): Promise<StepMetrics[]> {
    return this.lines('metrics.jsonl');
  }

  failures(): Promise<RunFailure[]> {
    return this.lines('failures.jsonl');
  }

  /** A folder that `loadPolicy` reads. */
  checkpoint(step: number): string {
    return this.file('checkpoints', String(step));
  }

  checkpointSteps(): Promise<number[]> {
    return this.stepsIn('checkpoints');
  }

  moduleTable(step: number): Promise<ModuleTable> {
    return readJson(this.file('modules', `${step}.json`), moduleTableSchema);
  }

  moduleTableSteps(): Promise<number[]> {
    return this.stepsIn('modules');
  }

  /** Asks the training process, wherever it was started, to pause or stop. */
  request(request: RunRequest): Promise<void> {
    return writeWhole(this.file('request'), request);
  }

  async pendingRequest(): Promise<RunRequest | undefined> {
    return (await ifPresent(readText(this.file('request')))) as RunRequest | undefined;
  }

  clearRequest(): Promise<void> {
    return rm(this.file('request'), { force: true });
  }

  private async lines<T>(name: string): Promise<T[]> {
    const text = (await ifPresent(readText(this.file(name)))) ?? '';
    // What follows the last newline is a line still being written.
    return text.split('\n').slice(0, -1).map((line) => JSON.parse(line) as T);
  }

  private async stepsIn(folder: string): Promise<number[]> {
    const names = (await ifPresent(readdir(this.file(folder)))) ?? [];
    return names.filter((name) => /^\d+(\.json)?$/.test(name)).map((name) => parseInt(name)).sort((a, b) => a - b);
  }
}

function isAlive(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
