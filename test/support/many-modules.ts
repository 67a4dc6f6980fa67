import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { run } from '../../electron/compiler/subprocess';
import { findCompiler } from '../../electron/compiler/toolchain';
import { formatCommand } from '../../electron/corpus/flags';
import { writeJson } from '../../electron/files';
import { tempFolder } from './temp';
import { TINY_FLAGS, TINY_MODULES, tinyCorpus } from './tiny-corpus';

const MARK = 'serial_000000';

/** A corpus of tiny modules that all differ, in the name of one variable, so that none is a copy or a cache hit of another. */
export async function manyModules(count: number): Promise<string> {
  const [tiny, folder, clang] = [await tinyCorpus(), tempFolder(), await findCompiler()];
  const templates: Buffer[] = [];
  for (const name of TINY_MODULES) {
    const convert = (kind: string, input: string, args: string[]) =>
      run(clang.path, [...TINY_FLAGS.slice(0, -1), kind, '-disable-llvm-passes', '-x', 'ir', ...args], {
        cwd: tiny,
        input,
      });
    await convert('-emit-llvm', '', [`${name}.bc`, '-o', 'module.ll']);
    await convert('-emit-llvm-bc', `${readFileSync(path.join(tiny, 'module.ll'), 'utf8')}\n@${MARK} = global i32 0\n`, [
      '-',
      '-o',
      'marked.bc',
    ]);
    templates.push(readFileSync(path.join(tiny, 'marked.bc')));
  }
  const modules = Array.from({ length: count }, (_, index) => {
    const [name, bitcode] = [`m${index}.o`, templates[index % templates.length]];
    bitcode.write(String(index).padStart(6, '0'), bitcode.indexOf('serial_') + 'serial_'.length);
    writeFileSync(path.join(folder, `${name}.bc`), bitcode);
    writeFileSync(path.join(folder, `${name}.cmd`), formatCommand(TINY_FLAGS));
    return name;
  });
  await writeJson(path.join(folder, 'corpus_description.json'), { has_thinlto: false, modules });
  return folder;
}
