import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { readObject } from '../../electron/compiler/objects/read-object';
import { run } from '../../electron/compiler/subprocess';
import { linkProgram, type Program } from '../../electron/corpus/program';
import { tempFolder } from './temp';

/** Builds a recorded program from its corpus alone, with `more` flags for each compile. */
export async function replayProgram(program: Program, more: string[] = []) {
  const scratch = tempFolder();
  const objectOf = (name: string) => path.join(scratch, `${program.modules.indexOf(name)}.o`);
  const startedAt = performance.now();
  const limit = pLimit(availableParallelism());
  await Promise.all(
    Object.values(program.compiles).map(({ name, clang, flags, bitcode }) =>
      limit(() => run(clang, [...flags, ...more, '-x', 'ir', bitcode, '-o', objectOf(name)], { cwd: scratch })),
    ),
  );
  const compiledAt = performance.now();
  const file = path.join(scratch, 'program');
  await linkProgram(program, objectOf, file, { scratch });
  const [compileSeconds, linkSeconds] = [(compiledAt - startedAt) / 1000, (performance.now() - compiledAt) / 1000];
  return { file, text: readObject(readFileSync(file)).text, compileSeconds, linkSeconds };
}
