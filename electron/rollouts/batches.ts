import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { growthFlags } from '../../shared/problems/registry';
import { readObject } from '../compiler/objects/read-object';
import { withoutFlags } from '../corpus/flags';
import type { CorpusModule } from '../corpus/module';
import type { Model } from '../policy/model';
import { type Compiled, isUnlimited, type RolloutJob } from './job';
import type { Workspace } from './workspace';

/** Above this much bitcode, clang's start is a small part of a compile. */
const MAX_BITCODE_BYTES = 150_000;
/** Under `-disable-free`, clang's memory grows with each module of a batch. */
const MAX_BATCH = 8;

/** The command that compiles a module along with others, or undefined if it needs a clang of its own. */
function sharedFlags({ flags, bitcodeBytes, thinltoIndex }: CorpusModule): string[] | undefined {
  const isSmallObject = flags[0] === '-cc1' && flags.includes('-emit-obj') && bitcodeBytes <= MAX_BITCODE_BYTES;
  // A sanitizer writes the input's path into the object.
  if (!isSmallObject || thinltoIndex || flags.some((flag) => flag.startsWith('-fsanitize='))) return undefined;
  return withoutFlags(flags, (flag) => flag === '-main-file-name');
}

/** Groups the modules that one clang can compile in turn. A batch is kept small enough for `cores` to end together. */
export function intoBatches<Module extends CorpusModule>(modules: readonly Module[], cores: number): Module[][] {
  const size = Math.min(MAX_BATCH, modules.length / cores);
  const batches: Module[][] = [];
  const open = new Map<string, Module[]>();
  for (const module of modules.toSorted((a, b) => b.bitcodeBytes - a.bitcodeBytes)) {
    const command = sharedFlags(module)?.join('\0');
    const batch = command === undefined ? undefined : open.get(command);
    if (batch && batch.length + 1 <= size) {
      batch.push(module);
    } else {
      batches.push([module]);
      if (command !== undefined) open.set(command, batches[batches.length - 1]);
    }
  }
  return batches;
}

/**
 * Compiles a batch in one clang, which writes each object beside its input. Undefined if anything goes wrong, since
 * only a compile of its own tells which module is at fault.
 */
export async function compileInTurn(
  jobs: RolloutJob[],
  workspace: Workspace,
  model?: Model,
): Promise<Compiled[] | undefined> {
  const flags = jobs.length > 1 ? sharedFlags(jobs[0].module) : undefined;
  if (!flags) return undefined;
  const bases = jobs.map((_, index) => path.join(workspace.scratch, `batched-${index}`));
  const inputs = bases.map((base) => `${base}.bc`);
  try {
    jobs.forEach(({ module }, index) => symlinkSync(path.resolve(module.bitcode), inputs[index]));
    const { failure, recorder } = await workspace.runClang(
      jobs[0],
      [...flags, ...growthFlags(jobs[0].problem, isUnlimited(jobs[0])), '-x', 'ir', ...inputs],
      model,
    );
    const trajectories = model ? recorder.finishEach() : jobs.map(() => recorder.finish());
    if (failure || trajectories.length !== jobs.length) return undefined;
    return bases.map((base, index) => {
      const object = readObject(readFileSync(`${base}.o`));
      return { object, trajectory: { ...trajectories[index], sites: undefined }, cost: object.text };
    });
  } catch {
    return undefined;
  } finally {
    for (const file of [...inputs, ...bases.map((base) => `${base}.o`)]) rmSync(file, { force: true });
  }
}
