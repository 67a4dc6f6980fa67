import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { run } from '../../electron/compiler/subprocess';
import { findCompiler } from '../../electron/compiler/toolchain';
import { formatCommand } from '../../electron/corpus/flags';
import { writeJson } from '../../electron/files';
import { tempFolder } from './temp';

export const TINY_MODULES = ['a.o', 'b.o', 'c.o', 'd.o'];
export const TINY_FLAGS = ['-cc1', '-triple', 'x86_64-unknown-linux-gnu', '-Oz', '-emit-obj'];

/** Helpers of growing size, each called a few times, so that some are worth inlining and some are not. */
function source(variant: number): string {
  const helpers = [1, 2, 3, 4].map((size) => {
    const work = Array.from({ length: size + variant }, (_, term) => `x = sink(x * ${term + size + 2});`).join(' ');
    return `static int help${size}(int x, int on) { if (on > ${size % 3}) { ${work} } return x + ${size}; }`;
  });
  const callers = [1, 2, 3, 4].map((index) => `int use${variant}_${index}(int x) {
    return help${index}(x, ${variant}) ^ help${(index % 4) + 1}(sink(x), x) ^ help1(x, ${index});
  }`);
  return ['int sink(int);', ...helpers, ...callers].join('\n');
}

/** A new corpus of four C modules that compile in a few hundredths of a second. It holds no path of this machine. */
export async function tinyCorpus(): Promise<string> {
  const [folder, clang] = [tempFolder(), await findCompiler()];
  for (const [variant, name] of TINY_MODULES.entries()) {
    const args = [...TINY_FLAGS.filter((word) => word !== '-emit-obj'), '-emit-llvm-bc', '-disable-llvm-passes', '-x', 'c', '-'];
    await run(clang.path, [...args, '-o', `${name}.bc`], { cwd: folder, input: source(variant) });
    await writeFile(path.join(folder, `${name}.cmd`), formatCommand(TINY_FLAGS));
  }
  await writeJson(path.join(folder, 'corpus_description.json'), { has_thinlto: false, modules: TINY_MODULES });
  return folder;
}
