import fc from 'fast-check';

/** Every fuzz test draws the same cases. `FUZZ_SEED` and `FUZZ_RUNS` make it look further. */
export const FUZZ = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 400) };

/** The bytes with a few of them overwritten, often by the extremes that break sizes and offsets, and sometimes cut short. */
export function damagedBytes(whole: Uint8Array): fc.Arbitrary<Buffer> {
  const place = fc.noBias(fc.nat(whole.length - 1));
  const extremes = fc.constantFrom([0, 0, 0, 0], [255, 255, 255, 255], [255, 255, 255, 127]);
  const run = fc.oneof(fc.uint8Array({ minLength: 1, maxLength: 4 }), extremes);
  const end = fc.oneof(place, { arbitrary: fc.constant(whole.length), weight: 4 });
  return fc.tuple(fc.array(fc.tuple(place, run), { minLength: 1, maxLength: 6 }), end).map(([edits, length]) => {
    const bytes = Buffer.from(whole);
    for (const [at, values] of edits) Buffer.from(values).copy(bytes, at);
    return bytes.subarray(0, length);
  });
}

/** The JSON value with one of its parts, at any depth, replaced or removed. */
export function damagedJson(whole: unknown): fc.Arbitrary<unknown> {
  const extremes = fc.constantFrom(undefined, 0, -1, 0.5, 2 ** 31, 1e308, 1e-320, '', [], [1e9], 'constructor');
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 1 }), extremes);
  const damage = (value: unknown, turns: number[], replacement: unknown): unknown => {
    const keys = value && typeof value === 'object' ? Object.keys(value) : [];
    if (keys.length === 0 || turns.length === 0) return replacement;
    const key = keys[turns[0] % keys.length];
    return Object.assign(Array.isArray(value) ? [] : {}, value, {
      [key]: damage(value[key], turns.slice(1), replacement),
    });
  };
  return fc
    .tuple(fc.array(fc.noBias(fc.nat(9999)), { minLength: 1, maxLength: 6 }), odd)
    .map(([turns, part]) => damage(whole, turns, part));
}
