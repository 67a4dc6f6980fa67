import { deferredLogit, defers } from './deferral';
import { HiddenLayers } from './hidden-layers';
import { Layout } from './layout';
import { type Layer, layersOf } from './network';
import { type Deferral, type Network, type Policy, type ScoringNetwork, withWeights } from './policy';
import { Scaler } from './scaling';

/** Runs a policy's network on one observation at a time. Features are in the order of `policy.features`. */
export class Scorer {
  private readonly layout: Layout;
  private readonly scaler: Scaler;
  private readonly network: Network;
  private readonly deferral: Deferral | undefined;
  private readonly output: Layer;
  private readonly scores: Float32Array<ArrayBuffer>;

  constructor({ features, inputs, network, deferral }: ScoringNetwork) {
    this.deferral = deferral;
    this.layout = new Layout(features);
    this.scaler = new Scaler(inputs);
    // `HiddenLayers` knows weights by their identity, so these must never change.
    this.network = { sizes: network.sizes, weights: network.weights.slice() };
    this.output = layersOf(network.sizes)[network.sizes.length - 2];
    this.scores = new Float32Array(this.layout.columns);
  }

  /** A logit for each column of the observation: see `Layout`. The next call overwrites them. */
  logits(observation: Float32Array): Float32Array {
    return this.layout.score(observation, this.logit, this.scores);
  }

  /** The policy's score of one row. The observation of a yes or no is its own row, and this is the log-odds of a yes. */
  readonly logit = (row: Float32Array): number => {
    const { network, deferral } = this;
    const { inputs, matrixAt, biasesAt } = this.output;
    if (deferral && defers(deferral, row)) return deferredLogit(deferral, row);
    const hidden = HiddenLayers.of(network);
    hidden.input.set(this.scaler.scale(row));
    const activations = hidden.run();
    let total = network.weights[biasesAt];
    for (let i = 0; i < inputs; i++) total += network.weights[matrixAt + i] * activations[i];
    return Math.fround(total);
  };
}

/** The scorer for the function that clang is in, whose weights may be its own. */
export function scorerByFunction(
  policy: Policy,
  weightsOf = (name: string): Float32Array | undefined => policy.functions?.find((each) => each.name === name)?.weights,
): (name: string) => Scorer {
  const usual = new Scorer(policy);
  let current = { name: undefined as string | undefined, scorer: usual };
  return (name) => {
    if (name !== current.name) {
      const weights = weightsOf(name);
      current = { name, scorer: weights ? new Scorer(withWeights(policy, weights)) : usual };
    }
    return current.scorer;
  };
}
