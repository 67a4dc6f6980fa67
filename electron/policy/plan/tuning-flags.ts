// A tuning as a stock clang and lld take it: two small files, and the flags that name them.
import { optionNamed } from './options';
import { decisionCount, type Tuning } from './plan';

/** By their extensions. A tuning lacks a file that would be empty. */
export type TuningFiles = Partial<Record<'csv' | 'replay', string>>;

export function filesOf({ attributes, keptCalls }: Tuning): TuningFiles {
  const csv = attributes.map(([name, attribute]) => `${name},${attribute}\n`).join('');
  const replay = keptCalls
    .map(({ callee, caller, site }) => `plan: '${callee}' will not be inlined into '${caller}' at callsite ${site};\n`)
    .join('');
  return { ...(csv && { csv }), ...(replay && { replay }) };
}

/** For the driver or for `-cc1`. `stem` is the path of the files, less their extensions. */
export function compileFlags(tuning: Tuning, stem: string): string[] {
  if (decisionCount(tuning) === 0) return [];
  // Any request for remarks has clang track the place of each call, with no debug section.
  return ['-Rpass=nothing', ...[...tuning.options, ...fileOptions(tuning, stem)].flatMap((word) => ['-mllvm', word])];
}

/** For the linker itself. lld and GNU ld's plugin both hand `-plugin-opt` on to LLVM. */
export function linkerFlags(tuning: Tuning, stem: string): string[] {
  const isForLinker = (word: string): boolean => ['linker', 'pipeline'].includes(optionNamed(word)?.stage ?? '');
  return [...tuning.options, ...fileOptions(tuning, stem)].map((word) =>
    isForLinker(word) ? word : `-plugin-opt=${word}`,
  );
}

function fileOptions({ attributes, keptCalls }: Tuning, stem: string): string[] {
  const replay = [
    `-cgscc-inline-replay=${stem}.replay`,
    '-cgscc-inline-replay-scope=Module',
    '-cgscc-inline-replay-fallback=Original',
  ];
  return [
    ...(attributes.length > 0 ? [`-forceattrs-csv-path=${stem}.csv`] : []),
    ...(keptCalls.length > 0 ? replay : []),
  ];
}
