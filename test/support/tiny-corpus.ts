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
  const callers = [1, 2, 3, 4].map(
    (index) => `int use${variant}_${index}(int x) {
    return help${index}(x, ${variant}) ^ help${(index % 4) + 1}(sink(x), x) ^ help1(x, ${index});
  }`,
  );
  return ['int sink(int);', ...helpers, ...callers].join('\n');
}

/** Loops that keep more values alive than there are registers. */
function crowdedSource(variant: number): string {
  const functions = [1, 2, 3].map((index) => {
    const names = Array.from({ length: 14 + variant + index }, (_, i) => `v${i}`);
    const mix = (step: number) =>
      names.map((name, i) => `${name} += ${names[(i + step) % names.length]} ^ p[i + ${i}];`);
    const body = `${mix(index).join(' ')} if (v0 & 1) { v1 = sink(v2); for (long j = 0; j < v3; j++) { ${mix(3).slice(0, 5).join(' ')} } }`;
    return `long crowd${variant}_${index}(long *p, long n) { ${names.map((name, i) => `long ${name} = p[${i}];`).join(' ')}
      for (long i = 0; i < n; i++) { ${body} } return ${names.join(' * ')}; }`;
  });
  return ['long sink(long);', ...functions].join('\n');
}

/** A new corpus of four C modules that compile in a few hundredths of a second. It holds no path of this machine. */
export function tinyCorpus(): Promise<string> {
  return corpusOf(source, TINY_FLAGS);
}

/** The same, for register allocation. */
export function crowdedCorpus(): Promise<string> {
  return corpusOf(
    crowdedSource,
    TINY_FLAGS.map((flag) => (flag === '-Oz' ? '-O2' : flag)),
  );
}

export async function corpusOf(sourceOf: (variant: number) => string, flags: string[]): Promise<string> {
  const [folder, clang] = [tempFolder(), await findCompiler()];
  for (const [variant, name] of TINY_MODULES.entries()) {
    const args = [
      ...flags.filter((word) => word !== '-emit-obj'),
      '-emit-llvm-bc',
      '-disable-llvm-passes',
      '-x',
      'c',
      '-',
    ];
    await run(clang.path, [...args, '-o', `${name}.bc`], { cwd: folder, input: sourceOf(variant) });
    await writeFile(path.join(folder, `${name}.cmd`), formatCommand(flags));
  }
  await writeJson(path.join(folder, 'corpus_description.json'), { has_thinlto: false, modules: TINY_MODULES });
  return folder;
}
