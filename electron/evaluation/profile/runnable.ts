import { copyFile, mkdir } from 'node:fs/promises';
import path from 'node:path';
import type { Risk } from '../../../shared/consent';
import type { ProgramWorkload } from '../../../shared/profile';
import { valueOf } from '../../corpus/flags';
import { STRIPS } from '../../rollouts/plans/link-task';
import type { Workers } from '../../rollouts/workers';
import { type BuiltObject, type Linked, onceEach, Rebuild } from '../rebuild';
import type { BuildModule, BuildProgram } from '../recorded-build';

export function risksOfWorkload(workload: ProgramWorkload | undefined): Risk[] {
  if (!workload) return [];
  return [{ origin: `The workload, run in ${workload.directory}`, effect: 'runs a program', words: workload.command }];
}

/** The program and the libraries that it uses, each once. */
export function withLibraries(program: BuildProgram): BuildProgram[] {
  return [...new Set([program, ...program.libraries.flatMap(withLibraries)])];
}

/** Links a program and its libraries into one folder, for as long as `use` takes. `runtime` goes before the C library. */
export async function withRunnable<T>(
  program: BuildProgram,
  workers: Workers,
  {
    compileTo,
    runtime = [],
  }: { compileTo: (module: BuildModule, file: string) => Promise<unknown>; runtime?: string[] },
  use: (executable: string) => Promise<T>,
): Promise<T> {
  const rebuild = await Rebuild.start(workers, (args) => {
    // A count is by symbol, so none is stripped or folded. An older valgrind stops at newer debug information.
    const kept = args.filter((word) => !STRIPS.test(word) && !word.startsWith('--icf='));
    return [
      ...kept.toSpliced(kept.includes('-lc') ? kept.indexOf('-lc') : kept.length, 0, ...runtime),
      '--strip-debug',
    ];
  });
  try {
    const objectOf = onceEach(async (module: BuildModule): Promise<BuiltObject> => {
      const file = rebuild.newFile();
      await compileTo(module, file);
      return { file };
    });
    // No folder goes while a compile may still write to it.
    await Promise.allSettled(withLibraries(program).flatMap(({ modules }) => modules.map(objectOf)));
    const linked = onceEach((each: BuildProgram): Promise<Linked> => rebuild.link(each, objectOf, linked));
    const placeOf = ({ recorded: { args, output } }: BuildProgram): string =>
      path.join(rebuild.folder, 'bin', path.basename(valueOf(args, '-soname') ?? valueOf(args, '--soname') ?? output));
    await mkdir(path.join(rebuild.folder, 'bin'));
    for (const each of withLibraries(program)) await copyFile((await linked(each)).file, placeOf(each));
    return await use(placeOf(program));
  } finally {
    await rebuild.remove();
  }
}
