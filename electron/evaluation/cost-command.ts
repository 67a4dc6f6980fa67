import { availableParallelism, homedir } from 'node:os';
import path from 'node:path';
import { FOLDER_PLACEHOLDER, type RewardCommand } from '../../shared/reward-command';
import { DESCRIPTION_FILE } from '../corpus/description';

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
export function costCalls({
  settings: { command, traces },
  folder,
  threads = availableParallelism(),
}: CostRequest): string[][] {
  if (traces) {
    return traces.map(({ trace, functionIndex }) => [
      ...command,
      `--corpus_path=${path.join(folder, DESCRIPTION_FILE)}`,
      `--function_index_path=${functionIndex}`,
      `--thread_count=${threads}`,
      `--bb_trace_path=${trace}`,
      '--model_type=mca',
    ]);
  }
  const namesFolder = command.some((word) => word.includes(FOLDER_PLACEHOLDER));
  return [namesFolder ? command.map((word) => word.split(FOLDER_PLACEHOLDER).join(folder)) : [...command, folder]];
}
