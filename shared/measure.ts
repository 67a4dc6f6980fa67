import { aimsAtLinkedSize, countsBytes, type ProblemName } from './problems/registry';

/** What a policy can be trained to lower: bytes after a link, bytes of objects, spill cost, or what a reward command prints. */
export const MEASURES = ['linked', 'object', 'spill cost', 'command'] as const;
export type Measure = (typeof MEASURES)[number];

export function measureOfRun(config: { problem: ProblemName; objective: string; rewardCommand?: object }): Measure {
  if (config.rewardCommand) return 'command';
  if (aimsAtLinkedSize(config)) return 'linked';
  return countsBytes(config.problem) ? 'object' : 'spill cost';
}

export function measureOfPolicy({ problem, measure }: { problem: ProblemName; measure?: Measure }): Measure {
  return measure ?? measureOfRun({ problem, objective: 'linked' });
}
