import type { FunctionChange } from '../../shared/inspection';
import type { Measurement } from '../rollouts/job';

/** A function that spills nothing has no remark. */
function costsOf({ object, functionCosts }: Measurement): Map<string, number> {
  return new Map(
    [...object.functions].map(([symbol, { bytes }]) => [
      symbol,
      functionCosts ? (functionCosts.get(symbol) ?? 0) : bytes,
    ]),
  );
}

/** Every function that either compile emitted, then the `others`. Names are still mangled. */
export function functionChanges(before: Measurement, after: Measurement, others: string[] = []): FunctionChange[] {
  const [was, is] = [before, after].map(costsOf);
  const symbols = new Set([...was.keys(), ...is.keys(), ...others]);
  return [...symbols].map((symbol) => ({ symbol, name: symbol, before: was.get(symbol), after: is.get(symbol) }));
}
