import { UserError } from '../../shared/errors';
import { PROBLEM_INFO, type ProblemName } from '../../shared/problems/registry';
import { valueOf } from './flags';
import type { CorpusModule } from './module';

/** Refuses modules whose target LLVM cannot ask about, before any is compiled. */
export function requireFitTargets(problem: ProblemName, modules: readonly CorpusModule[]): void {
  for (const { targets, cause } of PROBLEM_INFO[problem].unfitTargets ?? []) {
    const unfit = modules.find(({ flags }) => targets.test(valueOf(flags, '-triple') ?? ''));
    if (!unfit) continue;
    throw new UserError(
      `${unfit.name} is built for ${valueOf(unfit.flags, '-triple')}, where ${problem} cannot be used: ${cause}. ` +
        'Leave such modules out, or choose another problem.',
    );
  }
}
