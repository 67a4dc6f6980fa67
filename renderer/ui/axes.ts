/** Spread these over a recharts axis, so that every chart looks alike. */
export const AXIS = {
  stroke: 'var(--border-strong)',
  tickLine: false,
  tick: { fill: 'var(--text-muted)', fontSize: 11 },
} as const;
export const AXIS_LABEL = { fill: 'var(--text-muted)', fontSize: 11 } as const;

/** The smallest of 1, 2 or 5 times a power of ten that cuts `span` into `parts` or fewer. */
export function roundStep(span: number, parts: number): number {
  const rough = span / parts;
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

/** The multiples of `step` from `low` to `high`. */
export function multiplesWithin(low: number, high: number, step: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}
