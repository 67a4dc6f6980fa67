import type { Advisor } from '../compiler/advisor-protocol';
import type { TensorSpec } from '../compiler/tensor-spec';
import type { Trajectory } from '../problems/problem';

/** Notes an advisor's questions and answers. */
export class TrajectoryRecorder {
  private features: TensorSpec[] = [];
  private observations = new Float32Array(1 << 14);
  private filled = 0;
  private readonly actions: number[] = [];

  around(advisor: Advisor): Advisor {
    return (header) => {
      this.features = header.features;
      const decide = advisor(header);
      return (observation, context) => {
        this.append(observation);
        const action = decide(observation, context);
        this.actions.push(action);
        return action;
      };
    };
  }

  finish(): Trajectory {
    return { features: this.features, observations: this.observations.slice(0, this.filled), actions: Uint8Array.from(this.actions) };
  }

  private append(observation: Float32Array): void {
    if (this.filled + observation.length > this.observations.length) {
      const larger = new Float32Array(2 * (this.filled + observation.length));
      larger.set(this.observations);
      this.observations = larger;
    }
    this.observations.set(observation, this.filled);
    this.filled += observation.length;
  }
}

export function observationAt({ observations, actions }: Trajectory, index: number): Float32Array {
  const width = observations.length / actions.length;
  return observations.subarray(index * width, (index + 1) * width);
}
