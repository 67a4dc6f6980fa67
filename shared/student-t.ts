// Student's t, for the few seeds of an experiment.
import { mean, standardDeviation } from './statistics';

const CONFIDENCE = 0.95;

/** A mean with its 95% confidence interval, which a single value lacks. */
export interface Estimate {
  mean: number;
  low?: number;
  high?: number;
}

/** P(|T| ≤ t) at the angle atan(t / √degrees). For whole degrees of freedom it is a finite series in the cosine. */
function centralProbability(angle: number, degrees: number): number {
  const [cosine, isOdd] = [Math.cos(angle), degrees % 2 === 1];
  let series = 0;
  for (let power = degrees % 2, term = isOdd ? cosine : 1; power < degrees; power += 2) {
    series += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}

function criticalValue(degrees: number): number {
  let [low, high] = [0, Math.PI / 2];
  while (high - low > 1e-15) {
    const middle = (low + high) / 2;
    if (centralProbability(middle, degrees) < CONFIDENCE) low = middle;
    else high = middle;
  }
  return Math.sqrt(degrees) * Math.tan(low);
}

function standardError(values: readonly number[]): number {
  return standardDeviation(values) / Math.sqrt(values.length - 1);
}

export function estimateOf(values: readonly number[]): Estimate {
  const centre = mean(values);
  if (values.length < 2) return { mean: centre };
  const margin = criticalValue(values.length - 1) * standardError(values);
  return { mean: centre, low: centre - margin, high: centre + margin };
}

/** The two-sided p of a paired t-test. Differences that are all alike give no spread to test against. */
export function pairedP(differences: readonly number[]): number | undefined {
  if (new Set(differences).size < 2) return undefined;
  const [t, degrees] = [Math.abs(mean(differences)) / standardError(differences), differences.length - 1];
  return Math.max(0, 1 - centralProbability(Math.atan(t / Math.sqrt(degrees)), degrees));
}

/** Holm's correction of one p among `all` those that were tested together. */
export function holm(p: number, all: readonly number[]): number {
  const scaled = all.toSorted((a, b) => a - b).map((other, rank) => (other <= p ? other * (all.length - rank) : 0));
  return Math.min(1, Math.max(...scaled));
}
