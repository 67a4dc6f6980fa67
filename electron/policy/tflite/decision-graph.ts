import { columnOf, elementCount, MASK_FEATURE, tensorsOf } from '../../compiler/tensor-spec';
import { type ActionSpace, actionSpaceOf, CONTINUOUS } from '../distributions';
import { FLOAT_LIMIT, Layout, LOWEST_SCORE } from '../layout';
import type { Policy } from '../policy';
import { Graph } from './graph';
import { scoreRows } from './network-graph';
import type { Model, Tensor } from './schema';

/** Below every score of a legal column. */
const ILLEGAL_SCORE = -3e38;

/** From the compiler's raw features to the reply, as the policy gives it greedily. */
export function decisionModel(policy: Policy): Model {
  const graph = new Graph();
  const { columns } = new Layout(policy.features);
  const inputs = tensorsOf(policy.features).map(({ name, type, shape }) =>
    graph.input(`action_${name}:0`, type, shape),
  );
  const features = inputs.map((input) => asColumns(graph, input, columns));
  const isLast = graph.floats(
    Array.from({ length: columns }, (_, column) => Number(column === columns - 1)),
    [columns, 1],
  );
  const logits = scoreRows(graph, policy, graph.concatenate(columns > 1 ? [...features, isLast] : features));

  const decision = policy.outputSpec[0].tensor_spec;
  const mask = features[columnOf(policy.features, MASK_FEATURE)];
  const reply = REPLIES[actionSpaceOf(policy.features, decision)](graph, logits, mask);
  return graph.model({
    [`${decision.name}:${decision.port}`]: graph.reshape(graph.cast(reply, decision.type), decision.shape),
  });
}

const REPLIES: Record<ActionSpace, (graph: Graph, logits: Tensor, mask: Tensor) => Tensor> = {
  binary: (graph, logits) => graph.binary('GREATER', logits, graph.floats([0])),

  choice(graph, logits, mask) {
    const floor = graph.filled(logits.shape, LOWEST_SCORE);
    const legal = graph.select(graph.binary('GREATER', logits, floor), logits, floor);
    const masked = graph.select(
      graph.binary('GREATER', mask, graph.floats([0])),
      legal,
      graph.filled(logits.shape, ILLEGAL_SCORE),
    );
    return graph.argmax(graph.reshape(masked, [1, logits.shape[0]]));
  },

  continuous(graph, logits) {
    const scaled = graph.binary(
      'MUL',
      graph.binary('ADD', logits, graph.floats([CONTINUOUS.offset])),
      graph.floats([CONTINUOUS.scale]),
    );
    return atMost(graph, graph.unary('RELU', scaled), CONTINUOUS.limit);
  },
};

/** One float for each candidate, as `Layout.row` reads it. Where there are no candidates, an embedding's floats lie side by side. */
function asColumns(graph: Graph, input: Tensor, columns: number): Tensor {
  const count = elementCount(input);
  const floats = graph.reshape(graph.cast(input, 'float'), columns > 1 ? [count, 1] : [1, count]);
  const limited = input.type === 'float' ? atMost(graph, floats, FLOAT_LIMIT) : floats;
  return floats.shape[0] === columns ? limited : graph.binary('ADD', graph.filled([columns, 1], 0), limited);
}

/** Runtimes disagree on the minimum of a NaN, but no NaN passes a comparison. */
function atMost(graph: Graph, x: Tensor, limit: number): Tensor {
  const limits = graph.filled(x.shape, limit);
  return graph.select(graph.binary('GREATER', limits, x), x, limits);
}
