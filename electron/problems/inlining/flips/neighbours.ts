import type { Random } from '../../../../shared/random';
import { columnOf, type TensorSpec } from '../../../compiler/tensor-spec';

/** Features that tell where a call is. They identify a call far better than they predict what inlining it saves. */
const SURROUNDINGS = /^caller_|^callsite_height$/;
/** One user more or less decides whether the callee goes away. */
const EXACT = 'callee_users';
/** A cost above this holds LLVM's bonus for the last call of a static function, which is a flag rather than a size. */
const MAX_SIZE = 5000;

/** Makes up calls that are like a real one: each size is multiplied by a log-normal factor of the given spread. */
export function neighbourWriter(
  features: readonly TensorSpec[],
  random: Random,
): (neighbour: Float32Array, call: Float32Array, spread: number, surroundings: Float32Array) => void {
  const isSurrounding = features.map(({ name }) => SURROUNDINGS.test(name));
  const exact = columnOf(features, EXACT);
  return (neighbour, call, spread, surroundings) => {
    for (let column = 0; column < neighbour.length; column++) {
      const size = Math.abs(call[column]);
      if (isSurrounding[column]) neighbour[column] = surroundings[column];
      else if (column !== exact && size > 1 && size <= MAX_SIZE)
        neighbour[column] = call[column] * Math.exp(spread * random.normal());
      else neighbour[column] = call[column];
    }
  };
}
