import { keyOf } from '../../shared/inspection';
import type { RunSetup, Split } from '../../shared/run-records';
import type { LoadedModule } from '../corpus/corpora';

export interface RunModule extends LoadedModule {
  split: Split;
  /** It lies outside the sample that its split is measured on. */
  unsampled: boolean;
  /** Its place among the run's modules. */
  rank: number;
}

/** Those of the loaded modules that belong to the run, in the corpora's order. */
export function membersOf(setup: RunSetup, loaded: readonly LoadedModule[]): RunModule[] {
  const stored = new Map(setup.modules.map((module) => [keyOf(module), module]));
  const members: RunModule[] = [];
  for (const module of loaded) {
    const { split, unsampled = false } = stored.get(module.id) ?? {};
    if (split) members.push({ ...module, split, unsampled, rank: members.length });
  }
  return members;
}

export function sampleOf(modules: readonly RunModule[], split: Split): RunModule[] {
  return modules.filter((module) => module.split === split && !module.unsampled);
}
