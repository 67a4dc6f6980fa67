import { Random } from '../../shared/random';
import type { Advisor, Decide } from '../compiler/advisor-protocol';
import type { TensorSpec } from '../compiler/tensor-spec';
import { type Agent, isAgent } from '../policy/agent/agent';
import { bindToFeatures } from '../policy/bind';
import { optionFlags, policyOfChoice } from '../policy/choices';
import type { Decider } from '../policy/decider';
import { distributionOf } from '../policy/distributions';
import type { Exploration } from '../policy/exploration';
import { foreignModel, type Model } from '../policy/model';
import { layersOf } from '../policy/network';
import type { Tuning } from '../policy/plan/plan';
import type { Policy } from '../policy/policy';
import { type Scorer, scorerByFunction } from '../policy/scorer';
import { type ForeignModel, isForeign } from '../policy/tflite/foreign-model';
import type { Problem } from './problem';

/** Decisions, by their index, with the answer to give in place of the actor's own. */
export type Overrides = [index: number, action: number][];

/** Who answers clang's questions when a policy does. Equal questions always get equal answers. */
export type PolicyActor =
  | { kind: 'greedy'; policy: Policy; overrides?: Overrides }
  | { kind: 'sampled'; policy: Policy; exploration: Exploration; seed: string }
  /** Greedy, with the weights moved by `distance` along a direction that each function draws for itself. */
  | { kind: 'perturbed'; policy: Policy; distance: number; seed: string };

export type Actor =
  /** No channel: clang as the user runs it. */
  | { kind: 'plain' }
  /** Follows the problem's teacher, which records its choices. */
  | { kind: 'heuristic' }
  /** No channel either: the decisions of a plan. */
  | { kind: 'tuned'; tuning: Tuning }
  /** A program answers, and may answer otherwise each time. */
  | { kind: 'agent'; agent: Agent; overrides?: Overrides }
  /** Another tool's model, which tells no logits. */
  | { kind: 'foreign'; policy: ForeignModel; overrides?: Overrides }
  | PolicyActor;

/** How a policy or an agent is measured. */
export function greedyActor(policy: Decider, overrides?: Overrides): Actor {
  if (isForeign(policy)) return { kind: 'foreign', policy, overrides };
  return isAgent(policy) ? { kind: 'agent', agent: policy, overrides } : { kind: 'greedy', policy, overrides };
}

/** A policy that holds choices compiles each module in the way that was chosen for it. */
export function asChosen(module: { name: string; flags: string[] }, actor: Actor): { flags: string[]; actor: Actor } {
  if (actor.kind !== 'greedy' || !actor.policy.choices) return { flags: module.flags, actor };
  const choice = actor.policy.choices.find(({ name }) => name === module.name);
  const policy = choice && policyOfChoice(actor.policy, choice);
  return {
    flags: [...module.flags, ...optionFlags(choice?.options ?? [])],
    actor: policy ? { ...actor, policy } : { kind: 'plain' },
  };
}

/** The advisor is still asked each question, so that it sees a whole module. */
export function overridden(advisor: Advisor, overrides: Overrides | undefined): Advisor {
  if (!overrides) return advisor;
  return (header) => {
    const [decide, answers] = [advisor(header), new Map(overrides)];
    let index = 0;
    return async (...question) => {
      const own = await decide(...question);
      return answers.get(index++) ?? own;
    };
  };
}

export async function foreignActorModel({ policy, overrides }: Actor & { kind: 'foreign' }): Promise<Model> {
  const model = await foreignModel(policy);
  return {
    bind(features) {
      const [decide, answers] = [model.bind(features), new Map(overrides)];
      let index = 0;
      return (...question) => answers.get(index++) ?? decide(...question);
    },
  };
}

export class ActorModel implements Model {
  /** The policy's logits at each decision since the last `bind`. */
  logits: number[] = [];

  constructor(
    private readonly actor: PolicyActor,
    private readonly problem: Problem,
  ) {}

  bind(features: TensorSpec[]): Decide {
    const policy = bindToFeatures(this.actor.policy, features);
    const scorerOf = scorers(this.actor, policy);
    const choose = chooser(this.actor, policy, this.problem);
    this.logits = [];
    return (observation, context) => {
      const logits = scorerOf(context).logits(observation);
      this.logits.push(...logits);
      return choose(logits, observation);
    };
  }
}

/** Minutes of compiles cannot place more weights than this. */
const MAX_PERTURBED_WEIGHTS = 200;

/** The direction in weight space that a `perturbed` actor takes in one function. In a large network, only the last layer moves. */
export function directionFor(policy: Policy, seed: string, functionName: string): Float32Array {
  const random = new Random(seed, functionName);
  const { sizes, weights } = policy.network;
  const firstMoved = weights.length > MAX_PERTURBED_WEIGHTS ? layersOf(sizes)[sizes.length - 2].matrixAt : 0;
  return weights.map((_, i) => (i < firstMoved ? 0 : random.normal()));
}

function scorers(actor: PolicyActor, policy: Policy): (context: string) => Scorer {
  if (actor.kind !== 'perturbed') return scorerByFunction(policy);
  return scorerByFunction(policy, (name) => perturbedWeights(policy, actor.seed, name, actor.distance));
}

export function perturbedWeights(policy: Policy, seed: string, functionName: string, distance: number): Float32Array {
  const direction = directionFor(policy, seed, functionName);
  return policy.network.weights.map((weight, at) => weight + distance * direction[at]);
}

function chooser(
  actor: PolicyActor,
  policy: Policy,
  { kinship }: Problem,
): (logits: Float32Array, observation: Float32Array) => number {
  if (actor.kind !== 'sampled') {
    const { greedy } = distributionOf(policy);
    const overrides = new Map(actor.kind === 'greedy' ? actor.overrides : []);
    let index = 0;
    return (logits) => overrides.get(index++) ?? greedy(logits);
  }
  const { sample } = distributionOf(policy, actor.exploration);
  const kinOf = actor.exploration.kind === 'flips' ? kinship?.(policy.features) : undefined;
  const random = new Random(actor.seed);
  return (logits, observation) => {
    // Kin share their random number. Each keeps its own probability, so the estimates of entropy hold.
    const kin = kinOf?.(observation);
    return sample(logits, kin === undefined ? random : new Random(actor.seed, kin));
  };
}
