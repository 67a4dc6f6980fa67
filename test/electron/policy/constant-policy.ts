import type { Policy } from '../../../electron/policy/policy';
import { inlining } from '../../../electron/problems/inlining/inlining';

export const outputSpec: Policy['outputSpec'] = [{ logging_name: 'inlining_decision', tensor_spec: inlining.decision }];

/** Inlines every call, or none. */
export function constantPolicy(inlines: boolean, feature = 'callee_users'): Policy {
  return {
    problem: 'inlining',
    features: [{ name: feature, port: 0, type: 'int64_t', shape: [1] }],
    inputs: [{ feature: 0, shape: 'log', gain: 1, mean: 0, spread: 1 }],
    network: { sizes: [1, 1], weights: Float32Array.of(0, inlines ? 1 : -1) },
    outputSpec,
  };
}
