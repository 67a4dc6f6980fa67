import type { CallContext } from '../../shared/call';
import type { CorpusListing } from '../../shared/corpus';
import { type FlagRules, flagRulesSchema } from '../../shared/flag-rules';
import { findCompiler } from '../compiler/toolchain';
import { corpusRoot } from './description';
import { listPrograms } from './program';
import { lastFlagRules, rememberCorpus } from './recent';
import { scanCorpus } from './scan';

/** Scans a corpus for the window, and remembers it with its flag rules. */
export async function openCorpus(
  folder: string,
  rules: FlagRules | undefined,
  context: CallContext,
): Promise<CorpusListing> {
  const root = corpusRoot(folder);
  const flagRules = rules ?? (await lastFlagRules(root)) ?? flagRulesSchema.parse({});
  // A corpus can be browsed before a clang is installed; the window says elsewhere that one is missing.
  const compiler = await findCompiler().catch(() => undefined);
  const { hasThinlto, modules, problems, warnings } = await scanCorpus(root, { flagRules, compiler, ...context });
  await rememberCorpus({ root, modules: modules.length, flagRules });
  return {
    root,
    hasThinlto,
    flagRules,
    problems,
    warnings,
    names: modules.map(({ name }) => name),
    bitcodeBytes: modules.map(({ bitcodeBytes }) => bitcodeBytes),
    exampleFlags: modules[0]?.flags ?? [],
    ...(await listPrograms(root, compiler)),
  };
}
