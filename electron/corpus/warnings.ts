import type { CorpusWarning } from '../../shared/corpus';
import { optLevelOf } from './flags';

/** Gathers what would waste a run, one warning for all the modules that share it. */
export class Warnings {
  private readonly modules = new Map<string, string[]>();

  add(message: string, module: string): void {
    const modules = this.modules.get(message);
    if (modules) modules.push(module);
    else this.modules.set(message, [module]);
  }

  checkCommand(module: string, flags: readonly string[], missingProfile: string | undefined): void {
    const level = optLevelOf(flags);
    if (level === '-O0') {
      this.add('Built at -O0: the bitcode is marked optnone and is never inlined. Extract it again at -Oz or -Os.', module);
    } else if (level !== '-Oz' && level !== '-Os') {
      this.add(`Built at ${level}, which does not aim at size. To train for size, extract it again at -Oz or -Os.`, module);
    }
    if (missingProfile) {
      this.add(`The profile ${missingProfile} is missing and is left out. Point a replace rule at its new place.`, module);
    }
  }

  list(): CorpusWarning[] {
    return [...this.modules].map(([message, modules]) => ({ message, modules }));
  }
}
