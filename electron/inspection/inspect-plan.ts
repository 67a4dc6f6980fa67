import type { PlanInspection } from '../../shared/plan-report';
import { findNamedCompiler } from '../compiler/named-compiler';
import type { RunFolder } from '../training/folder/run-folder';
import { readBestPlan } from '../training/search/search-files';
import { demangler, MANGLED } from '../compiler/demangle';

/** The report on a search's best plan, in the source's own names. */
export async function inspectPlan(run: RunFolder, signal: AbortSignal): Promise<PlanInspection | undefined> {
  const report = (await readBestPlan(run))?.report;
  if (!report) return undefined;
  const symbols = report.functions.flatMap(({ name, decisions }) => [
    name,
    ...decisions.flatMap(({ subject, decision }) => [subject, ...(decision.match(MANGLED) ?? [])]),
  ]);
  const demangle = await demangler(await findNamedCompiler((await run.config()).clang), symbols, signal);
  return {
    ...report,
    functions: report.functions.map(({ name, decisions, ...change }) => ({
      ...change,
      symbol: name,
      name: demangle(name),
      decisions: decisions.map(({ subject, decision }) => ({
        subject,
        subjectName: demangle(subject),
        decision: decision.replace(MANGLED, demangle),
      })),
    })),
  };
}
