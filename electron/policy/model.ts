import type { Advisor, Decide } from '../compiler/advisor-protocol';
import type { TensorSpec } from '../compiler/tensor-spec';
import { bindToFeatures } from './bind';
import { distributionOf } from './distributions';
import type { Policy } from './policy';
import { scorerByFunction } from './scorer';
import type { ForeignModel } from './tflite/foreign-model';

/** Whoever answers clang's questions. */
export interface Model {
  /** Starts one module's worth of answers, for a compiler that sends these features. */
  bind(features: TensorSpec[]): Decide;
}

export function advisorOf(model: Model | Advisor): Advisor {
  return typeof model === 'function' ? model : ({ features }) => model.bind(features);
}

export function greedyModel(policy: Policy): Model {
  return {
    bind(features) {
      const bound = bindToFeatures(policy, features);
      const [scorerOf, { greedy }] = [scorerByFunction(bound), distributionOf(bound)];
      return (observation, context) => greedy(scorerOf(context).logits(observation));
    },
  };
}

export async function foreignModel(foreign: ForeignModel): Promise<Model> {
  return (await import('./tflite/foreign-runner')).openForeignModel(foreign);
}

/** Gives known answers again, and 0 once they run out. */
export function replayModel(actions: ArrayLike<number>): Model {
  return {
    bind() {
      let next = 0;
      return () => actions[next++] ?? 0;
    },
  };
}
