import type { Command } from 'commander';
import { UserError } from '../../../shared/errors';
import { DEFAULT_PROBLEM, type ProblemName } from '../../../shared/problems/registry';
import { type Agent, agentOf } from '../../policy/agent/agent';
import type { Plan } from '../../policy/plan/plan';
import type { Policy } from '../../policy/policy';
import { loadPolicyOrPlan } from '../../policy/policy-or-plan';
import { collect, positiveNumber, problemOption } from '../options';

export interface PolicyFlags {
  policy?: string[];
  policyCommand?: string[];
  problem?: ProblemName;
  timeout?: number;
}

export function withPolicyOptions(command: Command, policyHelp: string): Command {
  return command
    .option('--policy <dir>', policyHelp, collect)
    .option(
      '--policy-command <line>',
      'a program and its arguments that answer the decisions; no shell runs it',
      collect,
    )
    .addOption(problemOption(`the decision that a policy command answers (default: ${DEFAULT_PROBLEM})`))
    .option(
      '--timeout <seconds>',
      "the longest that one compile, or one of a command's answers, may take (default: 60)",
      positiveNumber,
    );
}

/** The folders, and then the commands. To type a command is to agree to run it. */
export async function choosePolicies(
  flags: PolicyFlags,
): Promise<{ names: string[]; policies: (Policy | Agent | Plan)[] }> {
  const { policy: folders = [], policyCommand: lines = [], problem, timeout } = flags;
  if (folders.length + lines.length === 0)
    throw new UserError('Name a policy with --policy, or a program with --policy-command.');
  if (problem && lines.length === 0)
    throw new UserError('--problem goes with --policy-command, since a policy knows its own. Leave it out.');
  const agents = lines.map((line) => agentOf(line, { problem: problem ?? DEFAULT_PROBLEM, timeoutSeconds: timeout }));
  return {
    names: [...folders, ...lines],
    policies: [...(await Promise.all(folders.map(loadPolicyOrPlan))), ...agents],
  };
}

export async function choosePolicy(flags: PolicyFlags): Promise<Policy | Agent | Plan> {
  const { policies } = await choosePolicies(flags);
  if (policies.length > 1) throw new UserError('Give one --policy, or one --policy-command.');
  return policies[0];
}
