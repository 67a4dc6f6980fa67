import { sum } from '../../../shared/statistics';

export function joinFloats(parts: readonly ArrayLike<number>[]): Float32Array {
  const whole = new Float32Array(sum(parts.map(({ length }) => length)));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
