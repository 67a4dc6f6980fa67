import { columnOf, type TensorSpec } from '../../electron/compiler/tensor-spec';
import { neighbourWriter } from '../../electron/problems/inlining/flips/neighbours';
import type { Random } from '../../shared/random';

/** The functions and the calls of a module. Many functions with few calls each are a sign of templates. */
export const MODULE_FEATURES = ['node_count', 'edge_count'];
/** The calls per function say more about a module than its size does, so they are blurred less. */
const RATIO_SHARE = 0.25;

/** A call that is like a real one, in a module that is like its own. `spread` is that of a log-normal factor. */
export function blurred(features: TensorSpec[], call: Float32Array, spread: number, random: Random): Float32Array {
  const [functions, calls] = MODULE_FEATURES.map((name) => columnOf(features, name));
  const [scale, ratio] = [1, RATIO_SHARE].map((share) => Math.exp(share * spread * random.normal()));
  const row = new Float32Array(call.length);
  neighbourWriter(features, random)(row, call, spread, call);
  row[functions] = scale * call[functions];
  row[calls] = scale * ratio * call[calls];
  return row;
}
