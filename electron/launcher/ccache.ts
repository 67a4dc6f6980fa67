// ccache knows an object by its command and its sources, so it must be told of the policy.
import { appendFileSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { outputOf } from '../compiler/subprocess';
import { splitSelector } from '../policy/tflite/foreign-model';
import { type Exit, runCompiler } from './compiler-process';
import { decidingFiles } from './deciding-file';
import { withQuietFlags } from './invocation';
import { onPath, programFile } from './program-file';

const POLICY_PARAMETER = 'whittle-policy=';
/** Scripts may stand between ccache and the launcher. */
const ANCESTORS_SEARCHED = 4;
const PUT_BEHIND = 'put ccache behind the launcher: "whittle cc ... -- ccache clang".';

/** Whether the launcher's compiler is ccache, by that name or by a link that is named after clang. */
export function isCcache(compiler: string): boolean {
  return path.basename(programFile(compiler) ?? '') === 'ccache';
}

/** The arguments with what makes a ccache behind the launcher tell this policy from any other. clang ignores every --param. */
export async function withPolicyNamed(args: string[], policy: string): Promise<string[]> {
  return withQuietFlags(args, ['--param', POLICY_PARAMETER + (await digestOf(policy))]);
}

/** Whether ccache may keep the object. What an agent decides has no file to be known by. */
export function namesPolicy(args: readonly string[]): boolean {
  return args.some((word) => word.startsWith(POLICY_PARAMETER));
}

async function digestOf(policy: string): Promise<string> {
  const { contentHash, hash } = await import('../file-identity');
  return hash([splitSelector(policy).selector, ...decidingFiles(policy).map(contentHash)].join());
}

/** Whether a ccache in front of the launcher means to keep what it makes. Throws if that ccache does not know of the launcher. */
export function isUnderCcache(): boolean {
  const caller = callingCcache();
  if (!caller) return false;
  const seesLauncher = /\0--(policy|record)/.test(readFileSync(`${caller}/cmdline`, 'utf8'));
  if (seesLauncher || !outputOf(readlinkSync(`${caller}/exe`), ['--get-config', 'prefix_command'])) return true;
  throw new UserError(
    'As its prefix command, the launcher is hidden from ccache, which would mix up objects made with and without it. ' +
      `Unset CCACHE_PREFIX, and ${PUT_BEHIND}`,
  );
}

/** Its folder in /proc, which only Linux has. */
function callingCcache(): string | undefined {
  let folder = `/proc/${process.ppid}`;
  try {
    for (let depth = 0; depth < ANCESTORS_SEARCHED; depth++) {
      if (path.basename(readlinkSync(`${folder}/exe`)) === 'ccache') return folder;
      folder = `/proc/${/^PPid:\s*(\d+)/m.exec(readFileSync(`${folder}/status`, 'utf8'))?.[1]}`;
    }
  } catch {
    // The first process, or another user's.
  }
  return undefined;
}

/**
 * For a command that must run every time. ccache first has it preprocess, and when that fails, hides the message and
 * runs the command uncached. Only its depend mode, which does not preprocess, shows this.
 */
export function refuseCaching(what: string): void {
  if (isUnderCcache())
    throw new UserError(`A hit in ccache would skip ${what}. Turn off its depend mode, or ${PUT_BEHIND}`);
}

/**
 * ccache preprocesses to learn what an object depends on: it hashes the text, and each file that a line marker names.
 * It takes the launcher for the compiler, so the real compiler is named there too.
 */
export async function preprocessForCcache(policy: string, compiler: string, args: string[]): Promise<Exit> {
  const exit = await runCompiler(compiler, args);
  if (exit.failure) return exit;
  const program = onPath(compiler) ?? compiler;
  const { stampOf } = await import('../file-identity');
  const markers = [...decidingFiles(policy), program].map((file) => `# 1 "${file}"\n`).join('');
  const text = `\n${markers}/* ${await digestOf(policy)} ${stampOf(program)} */\n`;
  appendFileSync(args.includes('-o') ? args[args.lastIndexOf('-o') + 1] : process.stdout.fd, text);
  return exit;
}
