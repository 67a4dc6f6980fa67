import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { linkedSize } from '../../../../electron/compiler/linked-size';
import { readObject } from '../../../../electron/compiler/objects/read-object';
import { run } from '../../../../electron/compiler/subprocess';
import { findTool, type ToolName } from '../../../../electron/compiler/toolchain';
import { UserError } from '../../../../shared/errors';
import { sum } from '../../../../shared/statistics';
import { clang, compiler, folderWith } from '../../corpus/fixtures';

const SHARED = '_Z6sharedi';
const source = (name: string) => `
  int sink(const char*, int);
  int counter_${name};
  __attribute__((noinline)) inline int shared(int x) { return sink("in both", x) * 3 + sink("in both too", x + 1); }
  __attribute__((noinline)) static int local(int x) { return sink("only in ${name}", x) + counter_${name}; }
  int ${name}(int x) { return shared(x) + local(x); }`;

describe.each([
  'arm64-apple-macos13',
  'x86_64-apple-macos13',
  'arm64_32-apple-watchos9',
  'wasm32',
  'wasm64',
  'x86_64-w64-mingw32',
  'i686-w64-mingw32',
  'aarch64-w64-mingw32',
])('%s', async (target) => {
  const isCoff = target.endsWith('mingw32');
  const folder = folderWith({ 'a.cc': source('a'), 'b.cc': source('b') });
  await clang(folder, `--target=${target}`, '-Oz', '-g', '-c', 'a.cc', 'b.cc');
  const files = ['a.o', 'b.o'].map((name) => readFileSync(path.join(folder, name)));
  const [a, b] = files.map(readObject);
  const tool = async (name: ToolName, ...args: string[]) => run(await findTool(compiler, name), args, { cwd: folder });
  const textColumn = async (file: string) => Number(/^\s*\d+/m.exec(await tool('llvm-size', file))![0]);

  it("has llvm-size's text, and functions that fill the code section", async () => {
    expect(a.text).toBe(await textColumn('a.o'));
    expect(Object.fromEntries([...a.functions].map(([name, { shared }]) => [name, shared]))).toEqual({
      _Z1ai: false,
      _ZL5locali: false,
      [SHARED]: true,
    });
    const sections = (await tool('llvm-size', '-A', 'a.o')).matchAll(/^(?:__text|CODE|\.text\S*)\s+(\d+)/gm);
    const code = sum(Array.from(sections, ([, size]) => Number(size)));
    // wasm's code section starts with a count.
    expect(sum([...a.functions.values()].map(({ bytes }) => bytes))).toBe(target.startsWith('wasm') ? code - 1 : code);
    expect(linkedSize([a])).toBe(a.text);
  });

  it('counts a shared function once in a link', async () => {
    const saved = a.text + b.text - linkedSize([a, b]);
    if (target.startsWith('wasm')) {
      // With -r, wasm-ld keeps the copies that a real link drops.
      const exports = ['--no-entry', '--allow-undefined', '--export=_Z1ai', '--export=_Z1bi'];
      await tool('wasm-ld', '-m', target, ...exports, 'a.o', 'b.o', '-o', 'linked.wasm');
      expect(linkedSize([a, b])).toBe(await textColumn('linked.wasm'));
    } else if (isCoff) {
      // Less the padding that aligns the second object.
      expect([0, 1, 2, 3]).toContain(a.functions.get(SHARED)!.bytes - saved);
    } else {
      const { bytes, unwindBytes } = a.functions.get(SHARED)!;
      expect(saved).toBe(bytes + unwindBytes + 'in both\0in both too\0'.length);
    }
  });

  it('gives each function its unwind record, where that counts as text', async () => {
    const frames = await tool('llvm-dwarfdump', '--eh-frame', 'a.o');
    const records = isCoff
      ? []
      : [...frames.slice(frames.indexOf('.eh_frame contents')).matchAll(/^\w+ (\w+) \w+ FDE/gm)];
    expect([...a.functions.values()].map(({ unwindBytes }) => unwindBytes).filter(Boolean)).toEqual(
      records.map(([, length]) => 4 + parseInt(length, 16)),
    );
  });

  it('reads a damaged file or says that it is damaged', () => {
    const damage = fc.array(fc.tuple(fc.integer({ min: 4, max: files[0].length - 1 }), fc.nat(255)), {
      maxLength: 20,
    });
    fc.assert(
      fc.property(damage, fc.nat(2 * files[0].length), (changes, length) => {
        const bytes = Buffer.from(files[0]);
        for (const [at, byte] of changes) bytes[at] = byte;
        try {
          return readObject(bytes.subarray(0, length)).text >= 0;
        } catch (error) {
          return error instanceof UserError;
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
