import { joinFloats } from '../../../learners/fitting/arrays';
import type { Outcome, TrainingModule } from '../../../learners/learner';
import { observationAt } from '../../../rollouts/trajectory-recorder';
import { labelFlips } from './flip-labels';

/** Flipped decisions, oldest first. */
export interface Labels {
  observations: Float32Array;
  /** The bytes that inlining saves at each. */
  savings: Float32Array;
  /** The step that measured each. */
  steps: Float32Array;
  /** Where each came from. */
  corpora: Float32Array;
  positions: Float32Array;
}

/** A compile that answers some questions otherwise than the greedy one that it is compared with. */
export interface Probe extends Outcome {
  reference: Outcome;
}

/** Keeps memory and the size of the saved state flat. It is about ten steps' worth, and older labels have decayed to a third. */
export const MAX_LABELS = 24_000;

export function noLabels(): Labels {
  const none = new Float32Array();
  return { observations: none, savings: none, steps: none, corpora: none, positions: none };
}

export function placeOf({ corpus, position }: Pick<TrainingModule, 'corpus' | 'position'>): string {
  return `${corpus} ${position}`;
}

export function withProbes(
  labels: Labels,
  probes: Probe[],
  copiesOf: (corpus: number, name: string) => number,
  step: number,
): Labels {
  const fresh = probes
    // Past LLVM's growth limit nothing is inlined, which would be attributed to the flips.
    .filter(({ rollout, reference }) => !rollout.trajectory.cutShort && !reference.rollout.trajectory.cutShort)
    .flatMap(({ module, reference, rollout }) =>
      labelFlips(reference.rollout, rollout, (name) => copiesOf(module.corpus, name)).map(({ decision, saving }) => ({
        observation: observationAt(rollout.trajectory, decision),
        saving,
        module,
      })),
    )
    .slice(-MAX_LABELS);
  if (fresh.length === 0) return labels;
  const dropped = Math.max(0, labels.savings.length + fresh.length - MAX_LABELS);
  const extended = (old: Float32Array, valueOf: (label: (typeof fresh)[number]) => number): Float32Array =>
    joinFloats([old.subarray(dropped), fresh.map(valueOf)]);
  const width = fresh[0].observation.length;
  return {
    observations: joinFloats([
      labels.observations.subarray(dropped * width),
      ...fresh.map(({ observation }) => observation),
    ]),
    savings: extended(labels.savings, ({ saving }) => saving),
    steps: extended(labels.steps, () => step),
    corpora: extended(labels.corpora, ({ module }) => module.corpus),
    positions: extended(labels.positions, ({ module }) => module.position),
  };
}
