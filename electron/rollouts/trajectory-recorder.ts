import type { Advisor } from '../compiler/advisor-protocol';
import type { TensorSpec } from '../compiler/tensor-spec';
import { type CallSite, tableOfSites } from './call-sites';
import type { Trajectory } from './problem';

/** Notes an advisor's questions and answers. */
export class TrajectoryRecorder {
  private features: TensorSpec[] = [];
  private observations = new Float32Array(1 << 14);
  private filled = 0;
  private readonly actions: number[] = [];
  private readonly sites: CallSite[] = [];
  /** Where each module's questions begin. */
  private readonly starts: { decision: number; filled: number }[] = [];
  private waited = 0;
  private waitingSince?: number;

  /** How long clang has waited for answers that did not come at once. */
  readonly waitedMs = (): number => this.waited + (this.waitingSince ? performance.now() - this.waitingSince : 0);

  around(advisor: Advisor): Advisor {
    return (header) => {
      this.features = header.features;
      this.starts.push({ decision: this.actions.length, filled: this.filled });
      const decide = advisor(header);
      return (observation, context) => {
        this.append(observation);
        const site = this.sites.at(-1);
        this.sites.push(site?.caller === context ? site : { caller: context, callee: '' });
        const action = decide(observation, context);
        if (typeof action !== 'number') return this.waitFor(action);
        this.actions.push(action);
        return action;
      };
    };
  }

  /** Each site is the channel's context. */
  finish(): Trajectory {
    const observations = this.observations.slice(0, this.filled);
    return {
      features: this.features,
      sites: tableOfSites(this.sites),
      observations,
      actions: Float32Array.from(this.actions),
    };
  }

  /** A trajectory for each module that opened the channel. */
  finishEach(): Trajectory[] {
    return this.starts.map((start, index) => {
      const end = this.starts.at(index + 1) ?? { decision: this.actions.length, filled: this.filled };
      const actions = Float32Array.from(this.actions.slice(start.decision, end.decision));
      return { features: this.features, observations: this.observations.slice(start.filled, end.filled), actions };
    });
  }

  private async waitFor(answer: Promise<number>): Promise<number> {
    this.waitingSince = performance.now();
    const action = await answer;
    [this.waited, this.waitingSince] = [this.waitedMs(), undefined];
    this.actions.push(action);
    return action;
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
  return partOf(observations, actions.length, index);
}

/** The function that was being compiled, or nothing where the sites are not known. */
export function callerAt({ sites }: Trajectory, index: number): string {
  return sites?.names[sites.callers[index]] ?? '';
}

export function logitsAt(
  { logits, trajectory }: { logits: Float32Array; trajectory: Trajectory },
  index: number,
): Float32Array {
  return partOf(logits, trajectory.actions.length, index);
}

function partOf(whole: Float32Array, parts: number, index: number): Float32Array {
  const width = whole.length / parts;
  return whole.subarray(index * width, (index + 1) * width);
}
