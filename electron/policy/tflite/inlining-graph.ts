import type { Policy } from '../policy';
import { Graph } from './graph';
import { scoreRows } from './network-graph';
import type { Model } from './schema';

/** From the compiler's raw features, each a single number, to 1 for "inline" or 0. */
export function inliningModel(policy: Policy): Model {
  const graph = new Graph();
  const features = policy.features.map(({ name, type, shape }) => graph.input(`action_${name}:0`, type, shape));
  const row = graph.reshape(graph.concatenate(features.map((feature) => graph.cast(feature, 'float'))), [1, features.length]);

  const { name, port, type, shape } = policy.outputSpec[0].tensor_spec;
  const logit = graph.reshape(scoreRows(graph, policy, row), shape);
  return graph.model({ [`${name}:${port}`]: graph.cast(graph.binary('GREATER', logit, graph.floats([0])), type) });
}
