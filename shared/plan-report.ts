import * as z from 'zod';
import { programSizeSchema } from './program-sizes';

/** Something that a plan says of a function. `subject` is the function itself, or one that it calls. */
const decisionSchema = z.object({ subject: z.string(), decision: z.string() });
export type PlanDecision = z.infer<typeof decisionSchema>;

/** A function whose part of a program differs under a plan. A size of 0 means that the program lacks it. */
const functionChangeSchema = z.object({
  program: z.string(),
  name: z.string(),
  baseline: z.number(),
  policy: z.number(),
  /** The module that it came from, where the link has no LTO. */
  module: z.string().optional(),
  decisions: z.array(decisionSchema),
});
export type PlannedFunction = z.infer<typeof functionChangeSchema>;

/** What the best plan of a search does. */
export const planReportSchema = z.object({
  step: z.int(),
  programs: z.array(programSizeSchema),
  programNotes: z.array(z.string()),
  decisions: z.int(),
  functions: z.array(functionChangeSchema),
  /** By the name of a module, or of a program for its link. */
  options: z.array(z.object({ name: z.string(), isLink: z.boolean(), options: z.array(z.string()) })),
});
export type PlanReport = z.infer<typeof planReportSchema>;

/** For the screen: `name` and `subjectName` are demangled, and `symbol` and `subject` are not. */
export interface NamedFunction extends Omit<PlannedFunction, 'decisions'> {
  symbol: string;
  decisions: (PlanDecision & { subjectName: string })[];
}

export interface PlanInspection extends Omit<PlanReport, 'functions'> {
  functions: NamedFunction[];
}

/** How much of a plan has something to act on in a build whose source may have moved on. */
export interface PlanFit {
  decisions: number;
  applying: number;
  /** The build's modules that the plan lacks, and the plan's that the build lacks. */
  newModules: string[];
  goneModules: string[];
}

export function describeFit({ decisions, applying, newModules, goneModules }: PlanFit): string {
  const some = (names: string[], what: string): string[] =>
    names.length > 0 ? [`${names.length} ${what}, such as ${names[0]}.`] : [];
  const [part, all] = [applying, decisions].map((count) => count.toLocaleString('en'));
  const isStale = applying < decisions || newModules.length > 0;
  return [
    applying === decisions
      ? `All ${all} decisions of the plan apply.`
      : `${part} of the plan's ${all} decisions still apply (${Math.floor((100 * applying) / decisions)}%).`,
    ...some(newModules, "of the build's modules are not in it"),
    ...some(goneModules, 'of its modules are no longer built'),
    ...(isStale ? ['A short search that starts from the plan refreshes it.'] : []),
  ].join(' ');
}
