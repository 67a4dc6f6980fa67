import { constants } from 'node:os';
import { UserError } from '../../../shared/errors';
import { DEFAULT_PROBLEM, PROBLEMS } from '../../../shared/problems/registry';
import { launch, type LaunchRequest } from '../../launcher/launch';
import { launchRecording, type RecordRequest } from '../../launcher/launch-recording';
import { type Agent, agentOf, ANSWER_SECONDS } from '../../policy/agent/agent';

const VALUE_OPTIONS = ['--policy', '--policy-command', '--problem', '--timeout', '--record'] as const;
type ValueOption = (typeof VALUE_OPTIONS)[number];

const USAGE = `Usage: whittle cc --policy POLICY [--no-guard] -- COMPILER ARGS...
       whittle cc --policy-command LINE [--no-guard] -- COMPILER ARGS...
       whittle cc --record CORPUS -- COMPILER ARGS...`;
const HELP = `${USAGE}

Compiles with a policy on a stock clang. A guard also compiles the plain way, and keeps the plain output wherever the policy's
is worse by the measure that it was trained for, or cannot be judged. Links, preprocessing and -O0 pass through unchanged.

With a plan, it gives each compile and each link its part of the plan, and says so where there is none.

With --record, it runs a compile or a link as it is, and adds the module or the program to a corpus.

Options:
  --policy <folder>  a folder made by "whittle export", another tool's with model.tflite, or builtin:NAME
  --no-guard         compile once, and keep the policy's output even where it is worse
  --never-worse      turn the guard on, as it is by default
  --record <corpus>  the folder to record into, by its whole path
  -h, --help         display help for command

In place of --policy:
  --policy-command <line>  a program and its arguments that answer the decisions; no shell runs it
  --problem <name>         the decision that it answers (default: ${DEFAULT_PROBLEM})
  --timeout <seconds>      the longest that one answer may take (default: ${ANSWER_SECONDS})`;

/** `argv` is what follows `whittle cc`. The launcher ends as the compiler did: with its exit code, or by its signal. */
export async function runCc(argv: string[]): Promise<void> {
  const request = parseRequest(argv);
  if (request === 'help') return console.log(HELP);
  const { code, signal } = await ('corpus' in request ? launchRecording(request) : launch(request));
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
  if (signal) process.kill(process.pid, signal);
}

/** By hand, since commander is slow to load. The compiler is the first word that is no option, with or without `--`. */
function parseRequest(argv: string[]): LaunchRequest | RecordRequest | 'help' {
  const words = [...argv];
  const values: Partial<Record<ValueOption, string>> = {};
  let guarded = true;
  while (words[0]?.startsWith('-')) {
    const [option] = words.splice(0, 1);
    if (option === '--') break;
    if (option === '--help' || option === '-h') return 'help';
    const name = VALUE_OPTIONS.find((known) => option === known || option.startsWith(`${known}=`));
    if (option === '--never-worse') guarded = true;
    else if (option === '--no-guard') guarded = false;
    else if (option === name) values[name] = words[0] === '--' ? '' : (words.shift() ?? '');
    else if (name) values[name] = option.slice(name.length + 1);
    else throw new UserError(`Unknown option ${option}. The compiler's own options go after its name.\n${USAGE}`);
  }
  const [compiler, ...args] = words;
  const [corpus, policy] = [values['--record'], policyIn(values)];
  if (corpus === '') throw new UserError(`Name the corpus's folder after --record.\n${USAGE}`);
  if (corpus && policy)
    throw new UserError(`A recording is of the plain build, so give --record without --policy.\n${USAGE}`);
  const purpose = corpus ? { corpus } : policy && { policy, guarded };
  if (!purpose) throw new UserError(`Name a policy folder with --policy, or a corpus with --record.\n${USAGE}`);
  if (!compiler || compiler.startsWith('-')) throw new UserError(`Name the compiler after "--".\n${USAGE}`);
  return { ...purpose, compiler, args };
}

/** To type a command is to agree to run it. */
function policyIn(values: Partial<Record<ValueOption, string>>): string | Agent | undefined {
  const { '--policy': folder, '--policy-command': line, '--problem': named, '--timeout': timeout } = values;
  if (line === undefined) {
    if ((named ?? timeout) === undefined) return folder;
    throw new UserError(`--problem and --timeout go with --policy-command. Leave them out.\n${USAGE}`);
  }
  if (folder !== undefined) throw new UserError(`Give --policy or --policy-command, not both.\n${USAGE}`);
  const problem = PROBLEMS.find((name) => name === (named ?? DEFAULT_PROBLEM));
  if (!problem) throw new UserError(`There is no problem "${named}". Choose from ${PROBLEMS.join(', ')}.`);
  const timeoutSeconds = Number(timeout ?? ANSWER_SECONDS);
  if (timeoutSeconds > 0 && timeoutSeconds <= 86_400) return agentOf(line, { problem, timeoutSeconds });
  throw new UserError('Give --timeout a number of seconds above 0, and of at most 86400.');
}
