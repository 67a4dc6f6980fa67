import { type Command, InvalidArgumentError, Option } from 'commander';
import { MODES, PROBLEMS } from '../../shared/run-config';
import { risksOfCompiler } from '../compiler/named-compiler';
import { grantConsent } from '../consent';

export interface CompilerOptions {
  clang?: string;
  jobs?: number;
}

/** Adds `--clang` and `--jobs`, which every command that compiles takes. */
export function withCompilerOptions(command: Command): Command {
  return withClangOption(command).option('--jobs <n>', 'compiles at a time (default: all cores)', wholeNumber(1, 1024));
}

export function withClangOption(command: Command): Command {
  return (
    command
      .option('--clang <path>', 'the clang to run (default: the one that "whittle doctor" shows)')
      // To type a compiler's path is to agree to run it.
      .hook('preAction', async () => grantConsent(await risksOfCompiler(command.opts<CompilerOptions>().clang)))
  );
}

/** An option parser. */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number ${most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of ${least} or more`}.`,
    );
  };
}

/** An option parser. */
export function positiveNumber(text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above 0, such as 2.5.');
}

/** An option parser. */
export function percentage(text: string): number {
  const percent = /^-?(\d+\.?\d*|\.\d+)%?$/.test(text) ? parseFloat(text) : NaN;
  if (percent <= 100) return percent;
  throw new InvalidArgumentError('Give a percentage of at most 100, such as 2.5.');
}

/** An option parser for a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** An option parser for a flag whose second value would silently undo its first. */
export function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give this option once.');
  return value;
}

export function choice(flags: string, help: string, values: readonly string[]): Option {
  return new Option(flags, help).choices(values);
}

export function problemOption(help: string): Option {
  return choice('--problem <name>', help, PROBLEMS);
}

export function vocabularyOption(): Option {
  return new Option('--vocabulary <file>', 'an IR2Vec vocabulary, with which clang adds embeddings to the features');
}

export function modeOption(): Option {
  return choice('--mode <name>', 'development needs a clang built with TFLite (default: interactive)', MODES);
}
