import { UserError } from '../../shared/errors';
import { keyOf } from '../../shared/inspection';
import type { CorpusChoice } from '../../shared/run-config';
import type { Compiler } from '../compiler/toolchain';
import { requireConsent } from '../consent';
import type { CorpusModule } from './module';
import { risksInCommands } from './risky-flags';
import { scanCorpus } from './scan';

export interface LoadedModule extends CorpusModule {
  /** An index into the choices. */
  corpus: number;
  position: number;
  id: string;
  inSubset: boolean;
}

export interface SkippedModule {
  corpus: number;
  name: string;
  reason: string;
}

/**
 * The chosen modules of the corpora, in their order, and those that cannot be used. `withOutsiders` adds the ones not chosen.
 * All that is compiled comes from here, so this is where a command's flags need consent.
 */
export async function loadCorpora(
  choices: readonly CorpusChoice[],
  compiler: Compiler,
  withOutsiders = false,
): Promise<{ modules: LoadedModule[]; skipped: SkippedModule[] }> {
  const loaded = await Promise.all(
    choices.map(async ({ path, subset, flagRules }, corpus) => {
      const { root, modules: members, problems, unknown } = await scanCorpus(path, { flagRules, compiler, subset });
      if (unknown.length > 0) {
        throw new UserError(
          `The subset names ${unknown.length} module(s) that ${path} lacks, such as "${unknown[0]}". ` +
            'Use the names that "whittle corpus scan" lists.',
        );
      }
      const chosen = new Set(members.map(({ name }) => name));
      const modules = withOutsiders && subset ? (await scanCorpus(path, { flagRules, compiler })).modules : members;
      return {
        modules: modules.map((module, position) => ({
          ...module,
          corpus,
          position,
          id: keyOf({ corpus, name: module.name }),
          inSubset: chosen.has(module.name),
        })),
        risks: risksInCommands(
          modules.map(({ flags }) => flags),
          `The corpus ${root}`,
        ),
        skipped: problems.map(({ name, reason }) => ({ corpus, name, reason })),
      };
    }),
  );
  const modules = loaded.flatMap((corpus) => corpus.modules);
  const skipped = loaded.flatMap((corpus) => corpus.skipped);
  if (!modules.some(({ inSubset }) => inSubset)) throw noUsableModule(skipped);
  requireConsent(loaded.flatMap(({ risks }) => risks));
  return { modules, skipped };
}

export function noUsableModule(skipped: readonly SkippedModule[]): UserError {
  const example = skipped.length > 0 ? ` The first, ${skipped[0].name}: ${skipped[0].reason}` : '';
  return new UserError(`No chosen module can be compiled. Check the corpus with "whittle corpus scan".${example}`);
}
