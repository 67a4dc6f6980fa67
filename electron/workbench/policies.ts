import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Handlers } from '../../shared/call';
import type { policiesCalls, TypedAgent } from '../../shared/calls/policies';
import { UserError } from '../../shared/errors';
import { requireConsent } from '../consent';
import { evaluate } from '../evaluation/evaluate';
import { exportBuiltIn, exportCheckpoint, ExportInTheWay } from '../export/export-checkpoint';
import { previewExport } from '../export/export-preview';
import { findLauncherSetup } from '../export/launcher-setup';
import { writeTrace } from '../inspection/trace/trace';
import { addPolicy, forgetPolicy, listPolicies } from '../library/policy-library';
import { openRun } from '../library/registry';
import { expandHome } from '../paths';
import { agentOf, riskOfAgent } from '../policy/agent/agent';
import { loadPolicyOrPlan } from '../policy/policy-or-plan';

export const policiesHandlers: Handlers<typeof policiesCalls> = {
  'policies.preview': async ({ runId, step }) => previewExport(await openRun(runId), step),
  'policies.export': async ({ runId, step, out, replace }) => {
    const folder = typedPath(out);
    try {
      await exportCheckpoint(await openRun(runId), folder, step, replace);
    } catch (error) {
      if (error instanceof ExportInTheWay) return { inTheWay: error.message };
      throw error;
    }
    return addPolicy(folder, 'exported');
  },
  'policies.exportBuiltIn': async ({ name, out }) => {
    await exportBuiltIn(name, typedPath(out));
    return addPolicy(typedPath(out), 'exported');
  },
  'policies.launcherSetup': ({ clang }) => findLauncherSetup(clang),
  'policies.list': listPolicies,
  'policies.add': (input) => addPolicy(typedPath(input.path), input.origin),
  'policies.forget': (input) => forgetPolicy(input.path),
  'policies.evaluate': async ({ policy, corpus, clang }, context) =>
    evaluate(await policyOf(policy), { corpora: [{ ...corpus, path: typedPath(corpus.path) }], clang }, context),
  'policies.trace': async ({ policy, corpus, ...options }, context) => {
    const [out, corpora] = [typedPath(options.out), [{ ...corpus, path: typedPath(corpus.path) }]];
    if (existsSync(out)) throw new UserError(`${out} exists. Give the trace another name, or delete that first.`);
    return writeTrace(await policyOf(policy), { ...options, out, corpora }, context);
  },
};

async function policyOf(named: string | TypedAgent): Promise<Parameters<typeof evaluate>[0]> {
  if (typeof named === 'string') return loadPolicyOrPlan(named);
  const { line, directory, problem } = named;
  const agent = agentOf(line, { problem, directory: typedPath(directory), sharesStderr: false });
  requireConsent([riskOfAgent(agent)]);
  return agent;
}

/** The window has no folder that the user knows as current. */
function typedPath(text: string): string {
  const expanded = expandHome(text);
  if (!path.isAbsolute(expanded)) throw new UserError(`Give the whole path of ${text}, starting with / or ~/.`);
  return expanded;
}
