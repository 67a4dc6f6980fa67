import type { FunctionChange } from '../../../shared/inspection';
import type { ProblemName } from '../../../shared/run-config';
import type { Compiled } from '../../rollouts/job';

export function costOf(_problem: ProblemName, { cost }: Compiled): number {
  return cost;
}

/** Every function that either compile emitted, then the `others`. Names are still mangled. */
export function functionChanges(_problem: ProblemName, before: Compiled, after: Compiled, others: string[] = []): FunctionChange[] {
  const [was, is] = [before, after].map(({ object }) => new Map([...object.functions].map(([symbol, { bytes }]) => [symbol, bytes])));
  const symbols = new Set([...was.keys(), ...is.keys(), ...others]);
  return [...symbols].map((symbol) => ({ symbol, name: symbol, before: was.get(symbol), after: is.get(symbol) }));
}
