import { PROBLEM_INFO } from '../../shared/problems/registry';

/** Flags whose value is the next word. For the first two, that word is itself a flag. */
const FORWARDING = new Set(['-mllvm', '-Xclang']);

/** Name files that a compile would write, or would read although bitcode has no need of them. */
export const SIDE_FILES = [
  '-o',
  '-dependency-file',
  '-dependency-dot',
  '-MT',
  '-MQ',
  '-header-include-file',
  '-module-dependency-dir',
  '-split-dwarf-file',
  '-split-dwarf-output',
  '-serialize-diagnostic-file',
  '-diagnostic-log-file',
  '-stack-usage-file',
  '-opt-record-file',
  '-opt-record-passes',
  '-opt-record-format',
  '-coverage-notes-file',
  '-coverage-data-file',
  '-stats-file',
  '-ftime-trace',
  '-fthin-link-bitcode',
  '-fmodule-output',
  '-index-store-path',
  '--warning-suppression-mappings',
];
/** Switches that go with those files, embed the module again, or keep the optimizer or code generator from running. */
const SWITCHES = [
  '-MP',
  '-MV',
  '-MG',
  '-sys-header-deps',
  '-module-file-deps',
  '-fembed-bitcode',
  '-lto-embed-bitcode',
  '-flto',
  '-flto-unit',
  '-ffat-lto-objects',
  '-emit-llvm-uselists',
  '-disable-llvm-passes',
  '-disable-llvm-optzns',
  '-fcolor-diagnostics',
  '-thinlto-assume-merged',
  '-fthinlto-index',
];
/** A build may have used a policy, but a baseline is the heuristic's. LLVM takes an option with one dash or two. */
const ADVISOR_FLAGS = Object.values(PROBLEM_INFO)
  .flatMap(({ options: { advisor, channel, model, others = [] } }) => [advisor, channel, model, ...others])
  .flatMap((flag) => [flag, `-${flag}`]);
const SOURCE_ONLY = ['-x', '-include-pch', '-ivfsoverlay', '-fmodule-file', '-fmodule-map-file'];

export const UNWANTED_FOR_SOURCE: ReadonlySet<string> = new Set([
  ...SIDE_FILES,
  ...SWITCHES,
  ...ADVISOR_FLAGS,
  '-fdepfile-entry',
]);
export const UNWANTED_FOR_BITCODE: ReadonlySet<string> = new Set([...UNWANTED_FOR_SOURCE, ...SOURCE_ONLY]);

export const PROFILE_FLAGS: ReadonlySet<string> = new Set([
  '-fprofile-instrument-use-path',
  '-fprofile-sample-use',
  '-fprofile-remapping-file',
  '-fmemory-profile-use',
]);

/** `-f` for both `-f` and `-f=v`. */
export function flagName(word: string): string {
  const equals = word.indexOf('=');
  return equals < 0 ? word : word.slice(0, equals);
}

export function forwardsNext(word: string | undefined): boolean {
  return word !== undefined && FORWARDING.has(word);
}

/** Whether the word after `words[at]` is its value, as in `-f v`. */
export function valueFollows(words: readonly string[], at: number): boolean {
  const [word, next] = [words[at], words[at + 1]];
  if (next === undefined || word.includes('=') || SWITCHES.includes(word)) return false;
  return forwardsNext(word) || word === '-target-feature' || next === '-' || !next.startsWith('-');
}

/** A command less the flags that `goes` picks, their values, and any `-mllvm` that led them. */
export function withoutFlags(words: readonly string[], goes: (word: string) => boolean): string[] {
  const kept: string[] = [];
  for (let at = 0; at < words.length; at++) {
    if (!goes(words[at])) {
      kept.push(words[at]);
      continue;
    }
    if (forwardsNext(kept.at(-1))) kept.pop();
    if (valueFollows(words, at)) at++;
  }
  return kept;
}

/** The value of the last `-f=v` or `-f v`. */
export function valueOf(words: readonly string[], flag: string): string | undefined {
  const at = words.findLastIndex((word) => flagName(word) === flag);
  if (at < 0) return undefined;
  return words[at] === flag ? words[at + 1] : words[at].slice(flag.length + 1);
}

export function optLevelOf(words: readonly string[]): string {
  return words.findLast((word) => word.startsWith('-O') && /^-O(\d*|s|z|g|fast)$/.test(word)) ?? '-O0';
}

/** The words of a `.cmd` file. */
export function parseCommand(text: string): string[] {
  const words = text.split('\0');
  while (words.length > 0 && words[words.length - 1].trim() === '') words.pop();
  return words;
}

export function formatCommand(words: readonly string[]): string {
  return `${words.join('\0')}\0`;
}
