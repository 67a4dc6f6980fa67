import { Random } from '../../shared/random';
import type { Decide } from '../compiler/advisor-protocol';
import type { TensorSpec } from '../compiler/tensor-spec';
import { bindToFeatures } from '../policy/bind';
import { type Exploration, greedyAction, logProbability } from '../policy/exploration';
import type { Policy } from '../policy/policy';
import { Scorer } from '../policy/scorer';

/** Who answers clang's questions when a policy does. Equal questions always get equal answers. */
export type PolicyActor =
  /** `flips` are decisions, by their index, to answer the other way. */
  | { kind: 'greedy'; policy: Policy; flips?: number[] }
  | { kind: 'sampled'; policy: Policy; exploration: Exploration; seed: string };

export type Actor =
  /** No channel: clang as the user runs it. */
  | { kind: 'plain' }
  /** Echoes LLVM's own choices, which records them. */
  | { kind: 'heuristic' }
  | PolicyActor;

/** Starts one compile's worth of answers. The policy's logit for each is appended to `logits`. */
export function startActing(actor: PolicyActor, features: TensorSpec[], logits: number[] = []): Decide {
  const scorer = new Scorer(bindToFeatures(actor.policy, features));
  const choose = chooser(actor);
  return (observation) => {
    const logit = scorer.logit(observation);
    return choose(logit, logits.push(logit) - 1);
  };
}

/** Gives known answers again, and 0 once they run out. */
export function replaying(actions: Uint8Array): Decide {
  let next = 0;
  return () => actions[next++] ?? 0;
}

function chooser(actor: PolicyActor): (logit: number, index: number) => number {
  if (actor.kind === 'greedy') {
    const flips = new Set(actor.flips);
    return (logit, index) => greedyAction(logit) ^ Number(flips.has(index));
  }
  const random = new Random(actor.seed);
  return (logit) => Number(random.uniform() < Math.exp(logProbability(actor.exploration, logit, 1)));
}
