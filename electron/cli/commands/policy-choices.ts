import type { Command } from 'commander';
import { UserError } from '../../../shared/errors';
import { DEFAULT_PROBLEM, type ProblemName } from '../../../shared/problems/registry';
import { agentOf } from '../../policy/agent/agent';
import type { Decider } from '../../policy/decider';
import type { Plan } from '../../policy/plan/plan';
import { loadPolicyOrPlan } from '../../policy/policy-or-plan';
import { readVocabulary } from '../../policy/vocabulary-file';
import { collect, positiveNumber, problemOption, vocabularyOption } from '../options';

export interface PolicyFlags {
  policy?: string[];
  policyCommand?: string[];
  problem?: ProblemName;
  vocabulary?: string;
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
    .addOption(vocabularyOption())
    .option(
      '--timeout <seconds>',
      "the longest that one compile, or one of a command's answers, may take (default: 60)",
      positiveNumber,
    );
}

/** The folders, and then the commands. To type a command is to agree to run it. */
export async function choosePolicies(flags: PolicyFlags): Promise<{ names: string[]; policies: (Decider | Plan)[] }> {
  const { policy: folders = [], policyCommand: lines = [], problem = DEFAULT_PROBLEM, timeout } = flags;
  if (folders.length + lines.length === 0)
    throw new UserError('Name a policy with --policy, or a program with --policy-command.');
  if ((flags.problem ?? flags.vocabulary) && lines.length === 0)
    throw new UserError(
      '--problem and --vocabulary go with --policy-command, since a policy has its own. Leave them out.',
    );
  const vocabulary = await readVocabulary(flags.vocabulary, problem);
  const agents = lines.map((line) => agentOf(line, { problem, vocabulary, timeoutSeconds: timeout }));
  return {
    names: [...folders, ...lines],
    policies: [...(await Promise.all(folders.map(loadPolicyOrPlan))), ...agents],
  };
}

export async function choosePolicy(flags: PolicyFlags): Promise<Decider | Plan> {
  const { policies } = await choosePolicies(flags);
  if (policies.length > 1) throw new UserError('Give one --policy, or one --policy-command.');
  return policies[0];
}
