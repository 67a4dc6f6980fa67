import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { findCompiler } from '../../electron/compiler/toolchain';
import { shellQuote } from '../../shared/shell-quote';
import { tempFolder } from './temp';

/** The real clang behind a script that first runs whatever fault is injected. It never changes, so it stays one compiler. */
export async function faultyClang() {
  const folder = tempFolder();
  const [file, fault] = [path.join(folder, 'clang'), path.join(folder, 'fault')];
  const variables = `clang=${shellQuote([(await findCompiler()).path])} here=${shellQuote([folder])}`;
  writeFileSync(file, `#!/bin/sh\n${variables}\n. "$here/fault"\nexec "$clang" "$@"\n`, { mode: 0o755 });
  writeFileSync(fault, '');
  return {
    path: file,
    folder,
    /** Runs shell `code` in each compile whose arguments match the shell pattern. It may use `$clang` and `$here`. */
    inject: (pattern: string, code: string) => writeFileSync(fault, `case "$*" in ${pattern}) ${code} ;; esac\n`),
    heal: () => writeFileSync(fault, ''),
  };
}

/** The pattern for the compiles of a module that are answered over the advisor channel. */
export const advised = (module = '') => `*${module}.bc*channel-base*`;
