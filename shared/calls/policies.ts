import * as z from 'zod';
import { type Calls, takes } from '../call';
import {
  type ExportPreview,
  type LauncherSetup,
  type ListedPolicy,
  POLICY_ORIGINS,
  type PolicyEvaluation,
  type TraceSummary,
} from '../policy-listing';
import { corpusChoiceSchema, PROBLEMS } from '../run-config';
import { runIdSchema } from '../run-summary';

const path = z.string().min(1);
const step = z.int().nonnegative();
/** A program that answers the decisions, as it was typed, with the folder that it runs in. */
const agent = z.object({ line: z.string().max(10_000), directory: path, problem: z.enum(PROBLEMS) });
export type TypedAgent = z.infer<typeof agent>;
const policyOnCorpus = z.object({ policy: path.or(agent), corpus: corpusChoiceSchema, clang: path.optional() });

export const policiesCalls = {
  /** Of the best checkpoint, unless a step is given. Nothing before the run has one. */
  'policies.preview': takes(z.object({ runId: runIdSchema, step: step.optional() })).gives<ExportPreview | undefined>(),
  /** Of the best step, unless one is given. Without `replace`, a folder that holds another run's policy is left as it is, and `inTheWay` says what is there. */
  'policies.export': takes(
    z.object({ runId: runIdSchema, step: step.optional(), out: path, replace: z.boolean().optional() }),
  ).gives<ListedPolicy | { inTheWay: string }>(),
  /** Writes a policy that is built in to a folder, in all its forms. */
  'policies.exportBuiltIn': takes(z.object({ name: path, out: path })).gives<ListedPolicy>(),
  'policies.launcherSetup': takes(z.object({ clang: path.optional() })).gives<LauncherSetup>(),

  'policies.list': takes(z.void()).gives<ListedPolicy[]>(),
  'policies.add': takes(z.object({ path, origin: z.enum(POLICY_ORIGINS) })).gives<ListedPolicy>(),
  /** Takes a policy off the list. Its folder stays. */
  'policies.forget': takes(z.object({ path })).gives<void>(),
  'policies.evaluate': takes(policyOnCorpus).gives<PolicyEvaluation>(),
  /** `out` must be a new file. */
  'policies.trace': takes(
    policyOnCorpus.extend({ out: path, flips: z.int().nonnegative().optional() }),
  ).gives<TraceSummary>(),
} satisfies Calls;
