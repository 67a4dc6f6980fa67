import { columnOf, type TensorSpec } from '../../../compiler/tensor-spec';

/** LLVM's inlining costs that stand for code which stays after inlining. It charges 5 an instruction, near to its bytes. */
const CODE_COSTS = [
  'unsimplified_common_instructions',
  'call_argument_setup',
  'lowered_call_arg_setup',
  'switch_penalty',
];
/** LLVM charges a call five times what it takes. */
const CALL_PENALTY_SHARE = 0.3;
export const CALL_BYTES = 12;

/** Roughly how many bytes hang on an inlining decision, either way: the size of the callee and of the call. */
export function bytesEstimator(features: readonly TensorSpec[]): (observation: Float32Array) => number {
  const shares = features.map(({ name }) =>
    CODE_COSTS.includes(name) ? 1 : name === 'call_penalty' ? CALL_PENALTY_SHARE : 0,
  );
  return (observation) =>
    shares.reduce((bytes, share, column) => bytes + share * Math.max(0, observation[column]), CALL_BYTES);
}

/** Whether a call is the only one of a static function, which goes away once it is inlined. */
export function soleCallOf(features: readonly TensorSpec[]): (observation: Float32Array) => boolean {
  const column = columnOf(features, 'last_call_to_static_bonus');
  return (observation) => observation[column] > 0;
}
