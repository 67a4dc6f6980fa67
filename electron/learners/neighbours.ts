import type { Random } from '../../shared/random';
import type { TensorSpec } from '../compiler/tensor-spec';

/** Features that tell where a call is. They identify a call far better than they predict what inlining it saves. */
const SURROUNDINGS = /^caller_|^callsite_height$/;
/** One user more or less decides whether the callee goes away. */
const EXACT = 'callee_users';
/** A cost above this holds LLVM's bonus for the last call of a static function, which is a flag rather than a size. */
const MAX_SIZE = 5000;

/**
 * Makes up calls that are like a real one: each size is multiplied by a log-normal factor of the given spread, and the
 * surroundings are those of any of the `real` calls.
 */
export function neighbourMaker(
  features: readonly TensorSpec[], real: readonly Float32Array[], random: Random,
): (observation: Float32Array, spread: number) => Float32Array {
  const isSurrounding = features.map(({ name }) => SURROUNDINGS.test(name));
  const exact = features.findIndex(({ name }) => name === EXACT);
  return (observation, spread) => {
    const elsewhere = real[random.below(real.length)];
    const neighbour = observation.slice();
    for (let column = 0; column < neighbour.length; column++) {
      const size = Math.abs(observation[column]);
      if (isSurrounding[column]) neighbour[column] = elsewhere[column];
      else if (column !== exact && size > 1 && size <= MAX_SIZE) neighbour[column] *= Math.exp(spread * random.normal());
    }
    return neighbour;
  };
}
