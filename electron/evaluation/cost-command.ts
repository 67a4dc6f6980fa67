import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, homedir } from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type CommandOutcome, FOLDER_PLACEHOLDER, type RewardCommand } from '../../shared/reward-command';
import { shellQuote } from '../../shared/shell-quote';
import { sum } from '../../shared/statistics';
import { attempt } from '../compiler/subprocess';
import { DESCRIPTION_FILE } from '../corpus/description';
import { PID_FILE } from '../rollouts/reaper';

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const OUTPUT_KEPT = 20_000;

export interface CostRequest {
  settings: RewardCommand;
  /** Holds the objects and their `corpus_description.json`. */
  folder: string;
  threads?: number;
}

export function directoryOf({ directory = '.' }: RewardCommand): string {
  return path.resolve(homedir(), directory);
}

/** The calls that give the costs of a folder of objects: one a trace, or a single one. */
export function costCalls({ settings: { command, traces }, folder, threads = availableParallelism() }: CostRequest): string[][] {
  if (traces) {
    return traces.map(({ trace, functionIndex }) => [
      ...command, `--corpus_path=${path.join(folder, DESCRIPTION_FILE)}`, `--function_index_path=${functionIndex}`,
      `--thread_count=${threads}`, `--bb_trace_path=${trace}`, '--model_type=mca',
    ]);
  }
  const namesFolder = command.some((word) => word.includes(FOLDER_PLACEHOLDER));
  return [namesFolder ? command.map((word) => word.split(FOLDER_PLACEHOLDER).join(folder)) : [...command, folder]];
}

/** The sum of the lines that are numbers. Undefined when there is none. */
export function costIn(stdout: string): number | undefined {
  const numbers = stripVTControlCharacters(stdout).split('\n').map((line) => line.trim()).filter((line) => NUMBER.test(line)).map(Number);
  return numbers.length > 0 && Number.isFinite(sum(numbers)) ? sum(numbers) : undefined;
}

/** Runs in a worker thread, whose scratch folder lets the watchdog end the command with the run. */
export async function measureCosts(request: CostRequest, scratch: string): Promise<CommandOutcome> {
  const { timeoutSeconds } = request.settings;
  const cwd = directoryOf(request.settings);
  if (!existsSync(cwd)) return { ok: false, reason: `its working folder ${cwd} does not exist`, stderr: '' };
  const pidFile = path.join(scratch, PID_FILE);
  const costs: number[] = [];
  for (const [program, ...args] of costCalls(request)) {
    const onSpawn = (pid: number): void => writeFileSync(pidFile, String(pid));
    const { stdout, stderr, failure } = await attempt(program, args, { cwd, timeoutSeconds, ownGroup: true, onSpawn });
    rmSync(pidFile, { force: true });
    const cost = costIn(stdout);
    if (failure || cost === undefined) {
      const printed = stdout.trim() ? `, but "${stdout.trim().slice(0, 200)}"` : '';
      const reason = `${shellQuote([program])} ${failure ?? `printed no line that is just a number${printed}`}`;
      return { ok: false, reason, stderr: stderr.slice(-OUTPUT_KEPT) };
    }
    costs.push(cost);
  }
  return { ok: true, costs };
}
