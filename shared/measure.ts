import type { MetricName } from './metrics';
import { costOf, type Subject } from './problems/registry';
import type { RunSetup } from './run-records';

interface Aim extends Subject {
  objective: string;
  rewardCommand?: object;
}

/** What a run trains to lower: `linked` or `object` bytes, the unit of a cost by function, or what a reward `command` prints. */
export function measureOfRun({ objective, rewardCommand, ...subject }: Aim): string {
  const { byFunction, unit } = costOf(subject);
  return rewardCommand ? 'command' : byFunction ? unit : objective;
}

/**
 * The `measure` that a run's policies carry. The guard need not fear for the link of one that real `programs` have
 * chosen, and that fear would cost nearly all of its saving.
 */
export function measureOfCheckpoint(aim: Aim, setup: Pick<RunSetup, 'chosenOn'> | undefined): string {
  return setup?.chosenOn === 'programs' ? 'programs' : measureOfRun(aim);
}

export function measureOfPolicy({ problem, measure }: Subject & { measure?: string }): string {
  return measure ?? measureOfRun({ problem, objective: 'linked' });
}

/** The metric that chooses a run's best checkpoint. */
export function decidingMetric(aim: Aim, chosenOn: RunSetup['chosenOn']): MetricName {
  if (chosenOn === 'programs') return 'programs_reward';
  if (aim.profiled) return 'executed_reward';
  const measure = measureOfRun(aim);
  if (measure === 'command') return 'command_reward';
  if (costOf(aim).byFunction && chosenOn === 'validation') return 'validation_functions';
  return `${chosenOn}_${measure === 'linked' ? 'linked' : 'total'}`;
}
