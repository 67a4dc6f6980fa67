import { type CorpusWarning, NOT_OPTIMIZING } from '../../shared/corpus';
import { optLevelOf } from './flags';

export function missingProfileWarning(file: string): string {
  return `The profile ${file} is missing, so it is left out and the code may differ from the real build's.`;
}

/** Gathers what would waste a run, one warning for all the modules that share it. */
export class Warnings {
  private readonly modules = new Map<string, Set<string>>();

  add(message: string, module: string): void {
    this.modules.set(message, (this.modules.get(message) ?? new Set<string>()).add(module));
  }

  checkCommand(module: string, flags: readonly string[], missingProfile: string | undefined): void {
    const level = optLevelOf(flags);
    if (level === '-O0') {
      this.add(NOT_OPTIMIZING, module);
    } else if (level !== '-Oz' && level !== '-Os') {
      this.add(
        `The command has ${level}, which suits register allocation. To train for size, extract it at -Oz or -Os.`,
        module,
      );
    }
    if (missingProfile) this.add(missingProfileWarning(missingProfile), module);
  }

  list(): CorpusWarning[] {
    return [...this.modules].map(([message, modules]) => ({ message, modules: [...modules] }));
  }
}
