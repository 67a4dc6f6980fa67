import type { TensorSpec } from '../../compiler/tensor-spec';
import { actionSpaceOf, DISTRIBUTIONS } from '../../policy/distributions';
import { Layout } from '../../policy/layout';
import type { Model } from '../../policy/model';
import type { Teacher } from '../../rollouts/problem';
import { observationAt } from '../../rollouts/trajectory-recorder';

/** The channel does not tell what LLVM's allocator would do, so a rule stands in for it. `logit` scores one candidate. */
export function ruleTeacher(
  decision: TensorSpec,
  logit: (feature: (name: string) => number, isLastColumn: boolean) => number,
): Teacher {
  const rule: Required<Teacher>['rule'] = (features) => {
    const columns = new Map(features.map(({ name }, column) => [name, column]));
    return (row) => logit((name) => row[columns.get(name) ?? -1] ?? 0, row[features.length] === 1);
  };
  const model: Model = {
    bind(features) {
      const [layout, score] = [new Layout(features), rule(features)];
      const { greedy } = DISTRIBUTIONS[actionSpaceOf(features, decision)];
      return (observation) => greedy(layout.score(observation, score));
    },
  };
  return {
    rule,
    follow: (compiler) => compiler.compile(model),
    async along(taken) {
      const decide = model.bind(taken.features);
      return taken.actions.map((_, index) => decide(observationAt(taken, index), ''));
    },
  };
}
