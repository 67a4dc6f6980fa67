// The two files that a search keeps in its run folder, beside those that every run has.
import * as z from 'zod';
import { UserError } from '../../../shared/errors';
import type { StepMetrics } from '../../../shared/metrics';
import { type PlanReport, planReportSchema } from '../../../shared/plan-report';
import { ifPresent, readJson, readText, writeWhole } from '../../files';
import { isPlanOption } from '../../policy/plan/options';
import type { Plan } from '../../policy/plan/plan';
import { staysInPlan } from '../../policy/plan/plan-folder';
import type { RunFolder } from '../folder/run-folder';

/** A program as its build makes it: its text, and the bytes of each function. */
export type PlainPrograms = Map<string, { text: number; functions: Map<string, number> }>;

/** `RUN/state.json`. Writing it is what finishes a step. */
export interface SearchState {
  step: number;
  /** A hash of the recorded modules and links. */
  inputs: string;
  plain: PlainPrograms;
  searcher: unknown;
  metrics: StepMetrics;
}

/** `RUN/best.json`: the smallest plan that has been built. A search has no other checkpoint, as it would be a worse one. */
export interface BestPlan {
  plan: Plan;
  report: PlanReport;
}

// The run may be someone else's, and its export names files after the units and hands the options to a build.
const tuning = z.object({
  options: z.array(z.string().refine(isPlanOption, 'it is not an option of a plan')),
  attributes: z.array(z.tuple([z.string(), z.string()])),
  keptCalls: z.array(z.object({ callee: z.string(), caller: z.string(), site: z.string() })),
});
const unit = z.object({
  name: z.string().refine(staysInPlan, 'it leads outside the plan'),
  lto: z.enum(['none', 'thin', 'full']),
  tuning,
});
const bestSchema = z.object({
  version: z.literal(1),
  report: planReportSchema,
  plan: z.object({
    compiler: z.string(),
    modules: z.array(unit.extend({ source: z.string() })),
    programs: z.array(unit.extend({ linker: z.enum(['lld', 'gnu']) })),
  }),
});

export function writeBestPlan(run: RunFolder, best: BestPlan): Promise<void> {
  return writeWhole(run.file('best.json'), JSON.stringify({ version: 1, ...best }));
}

export function readBestPlan(run: RunFolder): Promise<BestPlan | undefined> {
  return ifPresent(readJson(run.file('best.json'), bestSchema));
}

export function saveSearchState(run: RunFolder, state: SearchState): Promise<void> {
  const encode = (_key: string, value: unknown): unknown => (value instanceof Map ? { $map: [...value] } : value);
  return writeWhole(run.file('state.json'), JSON.stringify({ version: 1, ...state }, encode));
}

export async function loadSearchState(run: RunFolder): Promise<SearchState | undefined> {
  const file = run.file('state.json');
  const text = await ifPresent(readText(file));
  const decode = (_key: string, value: { $map?: [] } | null): unknown => (value?.$map ? new Map(value.$map) : value);
  try {
    if (text === undefined && (await run.metrics()).length <= 1) return undefined;
    const state = JSON.parse(text ?? '', decode) as SearchState & { version: number };
    if (state.version === 1 && state.plain.size > 0) return state;
  } catch {
    // Reported below.
  }
  throw new UserError(
    `${file} is missing, damaged or from a newer Whittle. The best plan is intact: export it, and go on from that with "--initial-policy".`,
  );
}
