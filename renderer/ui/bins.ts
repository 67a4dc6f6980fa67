import { extent, range } from 'd3-array';
import { roundStep } from './axes';

/** Bins of equal width, on the values or on their logarithms. Edges are round, so zero is always one of them. */
export interface Binning {
  /** One more than there are bins. A bin holds its low edge but not its high one. */
  edges: number[];
  count: (values: readonly number[]) => number[];
}

export function binningOf(values: readonly number[], { log = false, withZero = false, most = 40 } = {}): Binning {
  const scale = (value: number): number => (log ? Math.log10(Math.max(1, value)) : value);
  const [low = 0, high = 0] = extent([...values.map(scale), ...(withZero ? [0] : [])]);
  const width = roundStep(high - low || Math.abs(high) || 0.1, most);
  const place = (scaled: number): number => Math.floor(scaled / width + 1e-9);
  const first = place(low);
  const length = place(high) - first + 1;
  return {
    edges: range(first, first + length + 1).map((edge) => (log ? 10 ** (edge * width) : edge * width)),
    count(counted) {
      const counts = new Array<number>(length).fill(0);
      for (const value of counted) counts[Math.max(0, Math.min(length - 1, place(scale(value)) - first))]++;
      return counts;
    },
  };
}
