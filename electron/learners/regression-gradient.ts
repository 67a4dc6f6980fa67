// The gradient as the g that best explains the measured slopes: slopes[i] ≈ directions[i] · g.
import { mean } from '../../shared/statistics';
import { addScaled, combination, dot } from './fitting/vectors';

const MAX_ROUNDS = 200;
/** A fit ends when its squared residual, or its squared progress, has fallen to this share. */
const TOLERANCE = 1e-12;

/**
 * Minimizes |slopes - X g|² + penalty · |g|², where the penalty is `share` of a direction's mean squared length.
 * Conjugate gradients solve (XᵀX + penalty) g = Xᵀ slopes in as many rounds as there are directions.
 */
export function ridge(directions: readonly Float32Array[], slopes: readonly number[], share: number): Float32Array {
  const penalty = share * mean(directions.map((direction) => dot(direction, direction)));
  const residual = combination(directions, slopes);
  const gradient = new Float32Array(residual.length);
  let search: Float32Array = residual.slice();
  let square = dot(residual, residual);
  for (let round = 0, enough = TOLERANCE * square; round < MAX_ROUNDS && square > enough; round++) {
    const image = combination(
      directions,
      directions.map((direction) => dot(direction, search)),
    );
    addScaled(image, penalty, search);
    const length = square / dot(search, image);
    addScaled(gradient, length, search);
    addScaled(residual, -length, image);
    const next = dot(residual, residual);
    [search, square] = [combination([residual, search], [1, next / square]), next];
  }
  return gradient;
}

/**
 * Minimizes ½ |slopes - X g|² + penalty · Σ|g| by coordinate descent, where the penalty is `share` of the least one
 * that makes g zero.
 */
export function lasso(directions: readonly Float32Array[], slopes: readonly number[], share: number): Float32Array {
  const columns = Array.from(directions[0], (_, weight) => directions.map((direction) => direction[weight]));
  const penalty = share * columns.reduce((most, column) => Math.max(most, Math.abs(dot(column, slopes))), 0);
  const gradient = new Float64Array(columns.length);
  const residuals = Float64Array.from(slopes);
  for (let round = 0, progress = Infinity; round < MAX_ROUNDS && progress > TOLERANCE * dot(slopes, slopes); round++) {
    progress = 0;
    columns.forEach((column, weight) => {
      const square = dot(column, column);
      const pull = dot(column, residuals) + square * gradient[weight];
      const change = (Math.sign(pull) * Math.max(0, Math.abs(pull) - penalty)) / square - gradient[weight];
      gradient[weight] += change;
      addScaled(residuals, -change, column);
      progress += change * change * square;
    });
  }
  return Float32Array.from(gradient);
}
