import { constants } from 'node:os';
import { UserError } from '../../../shared/errors';
import { launch, type LaunchRequest } from '../../launcher/launch';
import { launchRecording, type RecordRequest } from '../../launcher/launch-recording';

const USAGE = `Usage: whittle cc --policy POLICY [--no-guard] -- COMPILER ARGS...
       whittle cc --record CORPUS -- COMPILER ARGS...`;
const HELP = `${USAGE}

Compiles with a policy on a stock clang. A guard also compiles the plain way, and keeps the plain output wherever the policy's
is worse by the measure that it was trained for, or cannot be judged. Links, preprocessing and -O0 pass through unchanged.

With a plan, it gives each compile and each link its part of the plan, and says so where there is none.

With --record, it runs a compile or a link as it is, and adds the module or the program to a corpus.

Options:
  --policy <folder>  a folder made by "whittle export"
  --no-guard         compile once, and keep the policy's output even where it is worse
  --never-worse      turn the guard on, as it is by default
  --record <corpus>  the folder to record into, by its whole path
  -h, --help         display help for command`;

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
  let policy: string | undefined;
  let corpus: string | undefined;
  let guarded = true;
  while (words[0]?.startsWith('-')) {
    const [option] = words.splice(0, 1);
    if (option === '--') break;
    if (option === '--help' || option === '-h') return 'help';
    if (option === '--never-worse') guarded = true;
    else if (option === '--no-guard') guarded = false;
    else if (option === '--policy') policy = words[0] === '--' ? undefined : words.shift();
    else if (option.startsWith('--policy=')) policy = option.slice('--policy='.length);
    else if (option === '--record') corpus = words[0] === '--' ? '' : (words.shift() ?? '');
    else if (option.startsWith('--record=')) corpus = option.slice('--record='.length);
    else throw new UserError(`Unknown option ${option}. The compiler's own options go after its name.\n${USAGE}`);
  }
  const [compiler, ...args] = words;
  if (corpus === '') throw new UserError(`Name the corpus's folder after --record.\n${USAGE}`);
  if (corpus && policy)
    throw new UserError(`A recording is of the plain build, so give --record without --policy.\n${USAGE}`);
  const purpose = corpus ? { corpus } : policy && { policy, guarded };
  if (!purpose) throw new UserError(`Name a policy folder with --policy, or a corpus with --record.\n${USAGE}`);
  if (!compiler || compiler.startsWith('-')) throw new UserError(`Name the compiler after "--".\n${USAGE}`);
  return { ...purpose, compiler, args };
}
