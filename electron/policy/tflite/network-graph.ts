import type { Network, Policy, ScaledInput } from '../policy';
import type { Graph } from './graph';
import type { Tensor } from './schema';

/** Scales and scores each row of raw features, as `Scorer` does: [rows, features] gives [rows, outputs]. */
export function scoreRows(graph: Graph, policy: Policy, rows: Tensor): Tensor {
  return applyNetwork(graph, policy.network, scale(graph, policy.inputs, rows));
}

function scale(graph: Graph, inputs: ScaledInput[], rows: Tensor): Tensor {
  const each = (key: 'gain' | 'mean' | 'spread'): Tensor => graph.floats(inputs.map((input) => input[key]));
  const gained = graph.binary('MUL', graph.gather(rows, inputs.map(({ feature }) => feature)), each('gain'));
  const bothShapes = graph.concatenate([signedLog(graph, gained), graph.unary('TANH', gained)]);
  const shaped = graph.gather(bothShapes, inputs.map(({ shape }, i) => (shape === 'log' ? i : inputs.length + i)));
  return graph.binary('DIV', graph.binary('SUB', shaped, each('mean')), each('spread'));
}

/** `sign(x) * ln(1 + |x|)` from the two sides of zero, because SIGN is missing from older runtimes. */
function signedLog(graph: Graph, x: Tensor): Tensor {
  const one = graph.floats([1]);
  const side = (value: Tensor): Tensor => graph.unary('LOG', graph.binary('ADD', graph.unary('RELU', value), one));
  return graph.binary('SUB', side(x), side(graph.unary('NEG', x)));
}

function applyNetwork(graph: Graph, { sizes, weights }: Network, inputs: Tensor): Tensor {
  let x = inputs;
  let start = 0;
  for (let layer = 1; layer < sizes.length; layer++) {
    const biases = start + sizes[layer] * sizes[layer - 1];
    const end = biases + sizes[layer];
    x = graph.dense(layer === 1 ? x : graph.unary('RELU', x), weights.subarray(start, biases), weights.subarray(biases, end));
    start = end;
  }
  return x;
}
