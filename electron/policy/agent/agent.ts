import type { Risk } from '../../../shared/consent';
import { UserError } from '../../../shared/errors';
import type { ProblemName } from '../../../shared/problems/registry';
import { shellWords } from '../../../shared/shell-words';

export const ANSWER_SECONDS = 60;

/** A program of the user's that answers the decisions in place of a network. */
export interface Agent {
  problem: ProblemName;
  command: string[];
  /** Where it runs. */
  directory: string;
  /** The longest that one answer may take. The first includes the program's start. */
  timeoutSeconds: number;
  /** Whether it writes to Whittle's own stderr. Otherwise the end of what it wrote there is shown if it fails. */
  sharesStderr: boolean;
  /** See `Policy`. */
  vocabulary?: string;
}

/** By default, as for a command that was typed into a terminal. */
export function agentOf(line: string, settings: Pick<Agent, 'problem'> & Partial<Agent>): Agent {
  const { problem, directory = process.cwd(), timeoutSeconds = ANSWER_SECONDS, sharesStderr = true } = settings;
  const command = shellWords(line);
  if (!command[0]) throw new UserError('The policy command is empty. Name a program, such as "python3 agent.py".');
  return { problem, command, directory, timeoutSeconds, sharesStderr, vocabulary: settings.vocabulary };
}

export function isAgent(policy: object): policy is Agent {
  return 'command' in policy;
}

export function riskOfAgent({ command, directory }: Agent): Risk {
  return { origin: `The policy command, run in ${directory}`, effect: 'runs a program', words: command };
}
