// A module's decisions as the lines of a trace file.
import { csvText } from '../../../shared/csv';
import { elementCount, type TensorSpec } from '../../compiler/tensor-spec';
import { siteAt } from '../../rollouts/call-sites';
import type { Rollout } from '../../rollouts/job';
import { observationAt } from '../../rollouts/trajectory-recorder';

const ROWS_A_CHUNK = 512;

export interface Flip {
  action: number;
  /** The module's cost with the flip, less its cost without. Absent if that compile failed. */
  change?: number;
}

export interface TracedModule {
  corpus: number;
  name: string;
  rollout: Pick<Rollout, 'trajectory' | 'heuristicActions' | 'cost'>;
  /** By the decision's index. */
  flips: Map<number, Flip>;
}

type Cell = string | number | undefined;

export interface TraceFormat {
  header: string;
  line(cells: Cell[], features: Float32Array): string;
}

/** `teacher` heads the choice that the policy's is set beside. */
export function columnsOf(features: readonly TensorSpec[], teacher: string): string[] {
  const site = ['corpus', 'module', 'decision', 'caller', 'callee', 'location'];
  const featureColumns = features.flatMap(({ name, shape }) => {
    const length = elementCount({ shape });
    return length === 1 ? name : Array.from({ length }, (_, at) => `${name}[${at}]`);
  });
  return [...site, teacher, 'policy', 'cost', 'flipped_to', 'flip_change', ...featureColumns];
}

export function* linesOf({ corpus, name, rollout, flips }: TracedModule, format: TraceFormat): Generator<string> {
  const { trajectory, heuristicActions, cost } = rollout;
  let chunk = '';
  for (const [index, action] of trajectory.actions.entries()) {
    const site = trajectory.sites && siteAt(trajectory.sites, index);
    const [flip, teacher] = [flips.get(index), heuristicActions?.[index]];
    const place = [corpus, name, index, site?.caller, site?.callee || undefined, site?.location];
    chunk += format.line(
      [...place, teacher, action, cost, flip?.action, flip?.change],
      observationAt(trajectory, index),
    );
    if ((index + 1) % ROWS_A_CHUNK > 0) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** JSON Lines for a name that ends in `.jsonl`, and otherwise CSV. */
export function formatFor(file: string, columns: string[]): TraceFormat {
  if (!/\.jsonl$/i.test(file)) {
    const line: TraceFormat['line'] = (cells, features) => `${csvText([cells])},${numbersOf(features).join()}\n`;
    return { header: `${csvText([columns])}\n`, line };
  }
  const keys = columns.map((column) => `${JSON.stringify(column)}:`);
  const line: TraceFormat['line'] = (cells, features) =>
    `{${[...cells, ...numbersOf(features)].map((value, at) => keys[at] + JSON.stringify(value ?? null)).join()}}\n`;
  return { header: '', line };
}

/** Nine digits give back the same 32-bit float. */
function numbersOf(features: Float32Array): number[] {
  const numbers: number[] = [];
  for (const value of features) numbers.push(Number.isInteger(value) ? value : Number(value.toPrecision(9)));
  return numbers;
}
