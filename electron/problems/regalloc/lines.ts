// What `choice` knows of one module. It is plain data, since a run saves it after each step.
import { least } from 'd3-array';
import { sum } from '../../../shared/statistics';
import type { TrainingModule } from '../../learners/learner';
import type { FunctionWeights } from '../../policy/policy';

export interface Candidate extends FunctionWeights {
  estimate: number;
}

interface Champion extends FunctionWeights {
  count: number;
  /** The estimates of all that were counted. Equal estimates are most likely of the same code. */
  tried: number[];
}

/** One set of options, under LLVM's advisor or under policies. Functions are allocated apart, so each keeps its own best. */
export interface Line {
  options: string[];
  functions?: Champion[];
  /** The instructions of the module's other functions. */
  rest: number;
}

export interface ModuleSearch {
  name: string;
  hot: string[];
  /** The first is LLVM's allocator as it comes. */
  lines: Line[];
  /** Under LLVM's advisor. One that failed has no estimate. */
  screened: { options: string[]; estimate?: number; isCounted?: boolean }[];
}

export interface Proposal {
  options: string[];
  functions?: Candidate[];
  /** By function, once it has run. */
  counts?: ReadonlyMap<string, number>;
}

export function newSearch({ name, baseline }: TrainingModule, counts: ReadonlyMap<string, number>): ModuleSearch {
  return {
    name,
    hot: [...baseline.functionCosts!.keys()],
    lines: [{ options: [], rest: sum(counts.values()) }],
    screened: [{ options: [], estimate: baseline.cost, isCounted: true }],
  };
}

export function totalOf({ functions = [], rest }: Line): number {
  return rest + sum(functions.map(({ count }) => count));
}

/** Of equal ones the earliest, so that LLVM's wins a tie. */
export function bestOf({ lines }: ModuleSearch): Line {
  return least(lines, totalOf)!;
}

export function advisedLine({ lines }: ModuleSearch, options: string[]): Line | undefined {
  return lines.find((line) => line.functions && line.options.join() === options.join());
}

export function withCounts(search: ModuleSearch, proposal: Proposal | undefined): ModuleSearch {
  if (!proposal?.counts) return search;
  const { options, functions, counts } = proposal;
  const total = sum(counts.values());
  if (!functions) return { ...search, lines: [...search.lines, { options, rest: total }] };

  const old = advisedLine(search, options);
  const champions = functions.map(({ name, weights, estimate }): Champion => {
    const [held, count] = [old?.functions?.find((each) => each.name === name), counts.get(name) ?? 0];
    const tried = [...new Set([...(held?.tried ?? []), estimate])];
    return held && held.count <= count ? { ...held, tried } : { name, weights, count, tried };
  });
  const line = { options, functions: champions, rest: total - sum(functions.map(({ name }) => counts.get(name) ?? 0)) };
  return { ...search, lines: [...search.lines.filter((each) => each !== old), line] };
}
