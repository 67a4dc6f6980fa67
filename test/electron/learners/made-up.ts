import type { TensorSpec } from '../../../electron/compiler/tensor-spec';
import { weightCount } from '../../../electron/policy/network';
import type { Policy } from '../../../electron/policy/policy';
import { problems } from '../../../electron/problems/registry';
import type { ProblemName } from '../../../shared/problems/registry';
import { Random } from '../../../shared/random';

/** A small random policy over the features `mask`, `x` and `y`, and `count` random observations. */
export function madeUp(problem: ProblemName, count: number) {
  const random = new Random('gradients', problem);
  const columns = problem === 'eviction' ? 5 : 1;
  const features: TensorSpec[] = ['mask', 'x', 'y'].map((name) => ({ name, port: 0, type: 'float', shape: [columns] }));
  const inputs = [1, 2].map((feature) => ({ feature, shape: 'tanh' as const, gain: 1, mean: 0, spread: 1 }));
  const sizes = [2, 6, 5, 1];
  const weights = Float32Array.from({ length: weightCount(sizes) }, () => 0.4 * random.normal());
  const outputSpec: Policy['outputSpec'] = [{ logging_name: 'decision', tensor_spec: problems[problem].decision }];
  const observations = Array.from({ length: count }, () =>
    Float32Array.from({ length: 3 * columns }, (_, at) =>
      at < columns ? Number(at === 0 || random.uniform() < 0.6) : random.normal(),
    ),
  );
  return { policy: { problem, features, inputs, network: { sizes, weights }, outputSpec }, observations, random };
}
