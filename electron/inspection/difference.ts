import path from 'node:path';
import type { AssemblyRow, FunctionChange, ModuleDifference } from '../../shared/inspection';
import { channelFlags, growthFlags } from '../../shared/problems/registry';
import { run } from '../compiler/subprocess';
import type { LoadedModule } from '../corpus/corpora';
import { withTempFolder } from '../files';
import { problems } from '../problems/registry';
import { writeReplies } from '../rollouts/reproducer';
import { compareAssemblyTask } from './assembly';
import { demangler, MANGLED } from '../compiler/demangle';
import { functionChanges } from './function-changes';
import type { InspectedRollout, RunCompiler } from './run-compiler';

const MOST_LISTINGS = 40;

/** Takes two counted compiles. */
export async function differenceOf(
  compiler: RunCompiler,
  module: LoadedModule,
  before: InspectedRollout,
  after: InspectedRollout,
): Promise<ModuleDifference> {
  const { workers, context } = compiler;
  const clang = workers.settings.compiler;
  const growth = (change: FunctionChange): number => Math.abs((change.after ?? 0) - (change.before ?? 0));
  const changes = functionChanges(before, after).sort((a, b) => growth(b) - growth(a));
  const listings = await withTempFolder('assembly', async (folder) => {
    const files = [path.join(folder, 'before.s'), path.join(folder, 'after.s')];
    await Promise.all(
      [before, after].map((compiled, side) => compiler.counted(writeAssembly(compiler, module, compiled, files[side]))),
    );
    const symbols = changes.map(({ symbol }) => symbol);
    return workers.compute(compareAssemblyTask, { before: files[0], after: files[1], symbols, most: MOST_LISTINGS });
  });

  const changed = changes.filter((change) => listings.has(change.symbol) || growth(change) > 0);
  const mentioned = [...listings.values()].flatMap((rows = []) =>
    rows.flatMap((row) => `${row.before} ${row.after}`.match(MANGLED) ?? []),
  );
  const demangle = await demangler(clang, [...changed.map(({ symbol }) => symbol), ...mentioned], context.signal);
  const readable = (row: AssemblyRow): AssemblyRow => ({
    ...row,
    before: row.before?.replace(MANGLED, demangle),
    after: row.after?.replace(MANGLED, demangle),
  });
  return {
    before: before.cost,
    after: after.cost,
    functions: changed.map((change) => ({
      ...change,
      name: demangle(change.symbol),
      assembly: listings.get(change.symbol)?.map(readable),
    })),
  };
}

/** Repeats a compile with -S. */
async function writeAssembly(
  { workers, context }: RunCompiler,
  module: LoadedModule,
  { trajectory, flags: given, isAdvised, unlimited }: InspectedRollout,
  file: string,
): Promise<void> {
  const { problem, compiler, timeoutSeconds } = workers.settings;
  const flags = given.filter((flag) => flag !== '-emit-obj' && flag !== '-fno-verbose-asm');
  const replay = isAdvised ? channelFlags(problem, writeReplies(file, problems[problem], trajectory.actions)) : [];
  const args = [...flags, '-S', '-x', 'ir', module.bitcode, '-o', file, ...replay, ...growthFlags(problem, unlimited)];
  await run(compiler.path, args, { timeoutSeconds, signal: context.signal });
}
