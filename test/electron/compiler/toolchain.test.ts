import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { run } from '../../../electron/compiler/subprocess';
import { chooseCompiler, findCompiler, findTool } from '../../../electron/compiler/toolchain';
import { examineToolchain } from '../../../electron/compiler/toolchain-doctor';
import { tempFolder } from '../../support/temp';
import { findClang19 } from '../../support/tools';

const clang = await findCompiler();
const clang19 = await findClang19();

function script(folder: string, name: string, body: string) {
  const file = path.join(folder, name);
  writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

/** Claims a version above any real one, but knows nothing of the channel. */
const clangWithoutChannel = (folder: string) =>
  script(
    folder,
    'clang-99',
    `
  [ "$1" = --version ] && echo 'clang version 99.0.0' && exit 0
  echo "clang (LLVM option parsing): Unknown command line argument '-inliner-interactive-channel-base'" >&2; exit 1`,
  );

beforeEach(() => void vi.stubEnv('WHITTLE_HOME', tempFolder()));
afterEach(() => void vi.unstubAllEnvs());

describe('findCompiler', () => {
  it('judges by compiling and not by version', async () => {
    const folder = tempFolder();
    const impostor = clangWithoutChannel(folder);
    vi.stubEnv('PATH', folder + path.delimiter + process.env.PATH);
    expect(await findCompiler()).toEqual(clang);
    await expect(findCompiler(impostor)).rejects.toThrow(/no advisor channel.*whittle doctor/);
    expect((await examineToolchain()).candidates[0]).toEqual({
      path: impostor,
      version: '99.0.0',
      problem: 'it has no advisor channel',
    });
  });

  it('names what is wrong with a path', async () => {
    await expect(findCompiler('/no/such/clang')).rejects.toThrow('There is no program at /no/such/clang');
    await expect(findCompiler(tempFolder())).rejects.toThrow('There is no program');
    await expect(findCompiler(process.execPath)).rejects.toThrow('it is not clang');
  });

  it('probes once, and again when the file changes', async () => {
    const folder = path.join(tempFolder(), 'mes outils é');
    mkdirSync(folder);
    const wrapper = script(folder, 'clang', `echo >> "${folder}/calls"; exec "${clang.path}" "$@"`);
    const calls = () => readFileSync(`${folder}/calls`, 'utf8').length;
    const first = await findCompiler(wrapper);
    const afterFirst = calls();
    expect(await findCompiler(wrapper)).toEqual(first);
    expect(calls()).toBe(afterFirst);

    appendFileSync(wrapper, '# rebuilt\n');
    expect((await findCompiler(wrapper)).identity).not.toBe(first.identity);
    expect(calls()).toBe(2 * afterFirst);
  });

  it('gives one build the same identity under any name', async () => {
    const link = path.join(tempFolder(), 'clang');
    symlinkSync(clang.path, link);
    expect((await findCompiler(link)).identity).toBe(clang.identity);
  });

  it('keeps a choice, refuses a bad one, and says when the chosen file has gone', async () => {
    const wrapper = script(tempFolder(), 'clang', `exec "${clang.path}" "$@"`);
    await chooseCompiler(wrapper);
    await expect(chooseCompiler('/no/such/clang')).rejects.toThrow();
    expect((await findCompiler()).path).toBe(wrapper);

    await run('rm', [wrapper]);
    await expect(findCompiler()).rejects.toThrow('--use auto');
    await chooseCompiler(undefined);
    expect(await findCompiler()).toEqual(clang);
  });
});

describe('findTool', () => {
  it.skipIf(!clang19)("takes the tool of the compiler's own release", async () => {
    for (const compiler of [clang, await findCompiler(clang19)]) {
      expect(await run(await findTool(compiler, 'clang++'), ['--version'])).toContain(`version ${compiler.version}`);
    }
  });

  it('says how to install a missing one', async () => {
    await expect(findTool(clang, 'llvm-absent')).rejects.toThrow(/llvm-absent was not found.*Install it:\n {2}\S+/);
  });
});
