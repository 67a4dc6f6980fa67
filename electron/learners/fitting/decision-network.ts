import { Layout } from '../../policy/layout';
import type { Policy } from '../../policy/policy';
import { BATCH_ROWS, BatchNetwork } from './batch-network';

/** A `BatchNetwork` over whole decisions, each of which has a row for every legal candidate. */
export class DecisionNetwork {
  private readonly network: BatchNetwork;
  private readonly columns: number;
  private readonly legal: number[][];
  private readonly firstRows: number[];

  constructor(policy: Policy, observations: Float32Array) {
    const layout = new Layout(policy.features);
    const { rows, legal } = layout.rowsOf(observations);
    this.network = new BatchNetwork(policy, rows);
    this.columns = layout.columns;
    this.legal = legal;
    let next = 0;
    this.firstRows = legal.map(({ length }) => (next += length) - length);
  }

  visit(weights: Float32Array, decisions: readonly number[], see: (logits: number[], decision: number) => void): void {
    for (const batch of this.inBatches(decisions))
      this.forward(weights, batch).forEach((logits, slot) => see(logits, batch[slot]));
  }

  /** The gradient of a loss that is a sum over the decisions, from its slopes in the logits of each. */
  gradient(
    weights: Float32Array,
    decisions: readonly number[],
    slopesAt: (logits: number[], decision: number) => number[],
  ): Float32Array {
    const gradient = new Float32Array(weights.length);
    for (const batch of this.inBatches(decisions)) {
      const part = this.network.backward(
        this.forward(weights, batch).flatMap((logits, slot) => {
          const slopes = slopesAt(logits, batch[slot]);
          return this.legal[batch[slot]].map((column) => slopes[column]);
        }),
      );
      for (let i = 0; i < gradient.length; i++) gradient[i] += part[i];
    }
    return gradient;
  }

  private forward(weights: Float32Array, batch: number[]): number[][] {
    const scores = this.network.forward(
      weights,
      batch.flatMap((decision) => this.legal[decision].map((_, i) => this.firstRows[decision] + i)),
    );
    let row = 0;
    return batch.map((decision) => {
      const logits = new Array<number>(this.columns).fill(-Infinity);
      for (const column of this.legal[decision]) logits[column] = scores[row++];
      return logits;
    });
  }

  private inBatches(decisions: readonly number[]): number[][] {
    const batches: number[][] = [];
    let rows = Infinity;
    for (const decision of decisions) {
      if (rows + this.legal[decision].length > BATCH_ROWS) {
        batches.push([]);
        rows = 0;
      }
      batches[batches.length - 1].push(decision);
      rows += this.legal[decision].length;
    }
    return batches;
  }
}
