import type * as z from 'zod';
import type { ProblemName } from './problems/registry';

/** What a learner declares, as a screen gets it. */
export interface LearnerDescription {
  name: string;
  help: string;
  /** It tunes the programs of a recorded build, and trains no network. */
  searches: boolean;
  problems: ProblemName[];
  settings: z.core.JSONSchema.JSONSchema;
}

/** The help of the setting that chooses among them. */
export function describeChoice(learners: readonly Pick<LearnerDescription, 'name' | 'help'>[]): string {
  return learners.map(({ name, help }) => `${name} ${help}`).join('; ');
}
