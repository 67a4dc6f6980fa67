import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../../shared/errors';
import type { StepMetrics } from '../../../shared/metrics';
import type { RunConfig } from '../../../shared/run-config';
import {
  type ModuleTable,
  moduleTableSchema,
  type RunFailure,
  type RunResult,
  type RunSetup,
  runSetupSchema,
  type RunStatus,
  runStatusSchema,
} from '../../../shared/run-records';
import {
  explainWriting,
  ifPresent,
  namesIn,
  readJson,
  readText,
  targetOfDraft,
  writeJson,
  writeWhole,
} from '../../files';
import { withOwnPathsRelative, withResolvedPaths } from './config-paths';
import { runConfigSchema } from './config-schema';
import { storedResultSchema, upgradeResult } from './result-upgrade';
import { isBeingTrained, isClaim, RunLock } from './run-lock';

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
    await mkdir(run.root, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'EEXIST') throw new UserError(`${run.root} is a file. Name a new folder.`);
      throw explainWriting(error, run.root);
    });
    await run.checkUnused();
    const lock = await RunLock.take(run.root);
    try {
      // Another process may have been quicker.
      await run.checkUnused();
      await run.writeStatus({
        version: 1,
        state: 'queued',
        activity: 'Waiting to start',
        step: -1,
        seconds: 0,
        compiles: 0,
        progress: 0,
        createdAt: new Date().toISOString(),
      });
      await writeJson(run.file('config.json'), config);
    } finally {
      await lock.release();
    }
    return run;
  }

  file(...parts: string[]): string {
    return path.join(this.root, ...parts);
  }

  async config(): Promise<RunConfig> {
    if (!existsSync(this.file('config.json'))) {
      throw new UserError(
        `${this.root} is not a run: it has no config.json. Name a folder made by "whittle train --out".`,
      );
    }
    return withResolvedPaths(await readJson(this.file('config.json'), runConfigSchema), this.root);
  }

  /** Stores the settings that a resumed run was given, so that config.json stays true. */
  async storeConfig(config: RunConfig): Promise<void> {
    if (!isDeepStrictEqual(config, await this.config()))
      await writeJson(this.file('config.json'), withOwnPathsRelative(config, this.root));
  }

  async status(): Promise<RunStatus> {
    const read = (): Promise<RunStatus> => readJson(this.file('status.json'), runStatusSchema);
    const status = await read();
    if (status.state !== 'running' || (await isBeingTrained(this.root, status.pid))) return status;
    // The process may have ended in good order since the first reading.
    const again = await read();
    return again.state === 'running' && again.pid === status.pid ? { ...again, state: 'interrupted' } : again;
  }

  writeStatus(status: RunStatus): Promise<void> {
    return writeJson(this.file('status.json'), status);
  }

  setup(): Promise<RunSetup | undefined> {
    return ifPresent(readJson(this.file('setup.json'), runSetupSchema));
  }

  async result(): Promise<RunResult | undefined> {
    const stored = await ifPresent(readJson(this.file('result.json'), storedResultSchema));
    if (!stored) return undefined;
    const { all, failures } = stored;
    return all && failures ? { ...stored, all, failures } : upgradeResult(stored, await this.setup());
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

  /** All that may be there is what a `create` that was killed has left. */
  private async checkUnused(): Promise<void> {
    const names = (await readdir(this.root)).filter((name) => !isClaim(name) && !targetOfDraft(name));
    if (names.length === 0 || (names.join() === 'status.json' && (await this.status().catch(() => undefined)))) return;
    throw new UserError(`${this.root} is not empty. Choose another folder, or go on with "whittle train --resume".`);
  }

  private async lines<T>(name: string): Promise<T[]> {
    const text = (await ifPresent(readText(this.file(name)))) ?? '';
    // What follows the last newline is a line still being written.
    return text
      .split('\n')
      .slice(0, -1)
      .map((line, index) => {
        try {
          return JSON.parse(line) as T;
        } catch {
          throw new UserError(
            `Line ${index + 1} of ${this.file(name)} is damaged. Delete that line: the others are intact.`,
          );
        }
      });
  }

  private async stepsIn(folder: string): Promise<number[]> {
    return (await namesIn(this.file(folder)))
      .filter((name) => /^\d+(\.json)?$/.test(name))
      .map((name) => parseInt(name))
      .sort((a, b) => a - b);
  }
}
