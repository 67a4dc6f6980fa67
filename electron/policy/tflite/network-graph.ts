import { DEFERRED_LOGIT } from '../deferral';
import type { Deferral, Network, Policy, ScaledInput } from '../policy';
import type { Graph } from './graph';
import type { Tensor } from './schema';

/** Scales and scores each row of raw features, as `Scorer` does: [rows, features] gives [rows, outputs]. */
export function scoreRows(graph: Graph, policy: Policy, rows: Tensor): Tensor {
  const logits = applyNetwork(graph, policy.network, scale(graph, policy.inputs, rows));
  return policy.deferral ? defer(graph, policy.deferral, rows, logits) : logits;
}

function defer(graph: Graph, { ranges, rule }: Deferral, rows: Tensor, logits: Tensor): Tensor {
  const values = graph.gather(
    rows,
    ranges.map(({ feature }) => feature),
  );
  const above = graph.binary('SUB', values, graph.floats(ranges.map(({ high }) => high)));
  const below = graph.unary('NEG', graph.binary('SUB', values, graph.floats(ranges.map(({ low }) => low))));
  const excesses = graph.binary('ADD', graph.unary('RELU', above), graph.unary('RELU', below));
  const isOutside = graph.binary(
    'GREATER',
    graph.dense(
      excesses,
      ranges.map(() => 1),
      [0],
    ),
    graph.floats([0]),
  );
  const isNo = graph.binary('GREATER', graph.gather(rows, [rule.feature]), graph.floats([rule.atMost]));
  const deferred = graph.select(
    isNo,
    graph.filled(logits.shape, -DEFERRED_LOGIT),
    graph.filled(logits.shape, DEFERRED_LOGIT),
  );
  return graph.select(isOutside, deferred, logits);
}

function scale(graph: Graph, inputs: ScaledInput[], rows: Tensor): Tensor {
  const each = (key: 'gain' | 'mean' | 'spread'): Tensor => graph.floats(inputs.map((input) => input[key]));
  const gained = graph.binary(
    'MUL',
    graph.gather(
      rows,
      inputs.map(({ feature }) => feature),
    ),
    each('gain'),
  );
  const bothShapes = graph.concatenate([signedLog(graph, gained), graph.unary('TANH', gained)]);
  const shaped = graph.gather(
    bothShapes,
    inputs.map(({ shape }, i) => (shape === 'log' ? i : inputs.length + i)),
  );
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
    x = graph.dense(
      layer === 1 ? x : graph.unary('RELU', x),
      weights.subarray(start, biases),
      weights.subarray(biases, end),
    );
    start = end;
  }
  return x;
}
