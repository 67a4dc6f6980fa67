// The one place where the costs of modules become a total: for training, `evaluate`, exports and the window.
import type { Coverage } from '../../shared/coverage';
import { addComparisons, compare, type Comparison, type Totals } from '../../shared/reward';
import { sum } from '../../shared/statistics';
import { linkedSize } from '../compiler/linked-size';
import type { Measurement } from '../rollouts/job';

interface Baselined {
  corpus: number;
  position: number;
  baseline: Measurement;
}

export interface Measured {
  outcomes: readonly { module: Baselined; rollout: Measurement }[];
  /** Modules that compile under LLVM's heuristic, and not under the policy. */
  failed?: readonly Baselined[];
  /** How many modules have no baseline. */
  leftOut?: number;
  /** How many lie outside the sample that was measured. */
  unsampled?: number;
}

export function totalsOf({ outcomes, failed = [], leftOut = 0, unsampled = 0 }: Measured): Totals {
  const withFailed = [...outcomes, ...failed.map((module) => ({ module, rollout: module.baseline }))];
  // A failed module saves nothing. Nor may it water down a loss, so the worse of the two counts stands.
  const total = (size: (measurements: Measurement[]) => number): Comparison => {
    const survivors = compareSizes(outcomes, size);
    return failed.length === 0 || survivors.reward < 0 ? survivors : compareSizes(withFailed, size);
  };
  return {
    modules: outcomes.length,
    failed: failed.length,
    leftOut,
    unsampled,
    total: total((measurements) => sum(measurements.map(({ cost }) => cost))),
    linked: total((measurements) => linkedSize(measurements.map(({ object }) => object))),
  };
}

/** Each corpus is linked on its own and in its own order, which decides whose copy of a shared function stays. */
function compareSizes(outcomes: Measured['outcomes'], size: (measurements: Measurement[]) => number): Comparison {
  const corpora = [...new Set(outcomes.map(({ module }) => module.corpus))].map((corpus) =>
    outcomes.filter(({ module }) => module.corpus === corpus).sort((a, b) => a.module.position - b.module.position),
  );
  return compare(
    sum(corpora.map((members) => size(members.map(({ module }) => module.baseline)))),
    sum(corpora.map((members) => size(members.map(({ rollout }) => rollout)))),
  );
}

/** For totals whose modules are never linked together, and whose compiles are no longer at hand. */
export function addTotals(parts: readonly Totals[]): Totals {
  const count = (key: keyof Coverage): number => sum(parts.map((part) => part[key]));
  const add = (size: 'total' | 'linked'): Comparison => addComparisons(parts.map((part) => part[size]));
  return {
    modules: count('modules'),
    failed: count('failed'),
    leftOut: count('leftOut'),
    unsampled: count('unsampled'),
    total: add('total'),
    linked: add('linked'),
  };
}
