import type { CallContext } from '../../shared/call';
import { UserError } from '../../shared/errors';
import type { CorpusChoice } from '../../shared/run-config';
import type { Workload } from '../../shared/run-summary';
import { sum } from '../../shared/statistics';
import { matchNames } from '../../shared/subset-list';
import { findNamedCompiler } from '../compiler/named-compiler';
import { scanPrograms } from '../corpus/program';
import { scanCorpus } from '../corpus/scan';
import { takesPolicy } from '../evaluation/recorded-build';

export async function workloadOf(
  corpora: readonly CorpusChoice[],
  context: CallContext,
  clang?: string,
): Promise<Workload[]> {
  // The form names a missing or untrusted compiler when the run starts.
  const compiler = await findNamedCompiler(clang).catch(() => undefined);
  const workloads: Workload[] = [];
  for (const { path, subset, flagRules } of corpora) {
    const { modules } = await scanCorpus(path, { ...context, flagRules, compiler });
    const names = modules.map(({ name }) => name);
    const wanted = subset && new Set(matchNames(subset, names).found);
    const chosen = modules.filter(({ name }) => wanted?.has(name) ?? true);
    if (chosen.length === 0) {
      throw new UserError(`No usable module of ${path} is chosen. Open it on the Corpus screen to see why.`);
    }
    const bitcodeBytes = sum(chosen.map((module) => module.bitcodeBytes));
    const { programs } = await scanPrograms(path);
    const hasPrograms = programs.some(({ compiles }) => Object.values(compiles).some(takesPolicy)) || undefined;
    workloads.push({ modules: chosen.length, bitcodeBytes, outside: modules.length - chosen.length, hasPrograms });
  }
  return workloads;
}
