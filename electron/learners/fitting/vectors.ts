type Vector = Float32Array | Float64Array;

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function lengthOf(vector: ArrayLike<number>): number {
  return Math.sqrt(dot(vector, vector));
}

/** `into += factor * vector`. */
export function addScaled(into: Vector, factor: number, vector: ArrayLike<number>): void {
  for (let i = 0; i < into.length; i++) into[i] += factor * vector[i];
}

/** The sum of the vectors, each times its factor. */
export function combination(vectors: readonly Float32Array[], factors: ArrayLike<number>): Float32Array {
  const total = new Float32Array(vectors[0].length);
  vectors.forEach((vector, index) => addScaled(total, factors[index], vector));
  return total;
}
