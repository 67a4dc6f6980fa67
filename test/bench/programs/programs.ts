// Real programs of 100 to 400 kB, for the benchmarks of a whole executable's size.
import { copyFile, cp, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { SAMPLES } from '../../../electron/corpus/samples/samples';
import { type Fetch, fromDebian, fromSample } from './sources';

const HERE = path.resolve('test/bench/programs');
const PLAIN_CXX = ['-std=c++17', '-fno-exceptions', '-fno-rtti', '-DNDEBUG'];

export interface BenchProgram {
  name: string;
  language: 'C' | 'C++';
  /** Nothing may be tuned on a program that is held out: no setting, no prior, no network. */
  heldOut: boolean;
  fetch: Fetch;
  /** Globs within the sources. */
  sources: string[];
  ignore?: string[];
  flags: string[];
  libraries?: string[];
  /** About a second of work in an empty folder. Every correct build gives the same text. */
  workload: (executable: string, cwd: string, sources: string) => Promise<string>;
}

function withDriver(fetch: Fetch, driver: string): Fetch {
  return async (folder) => {
    await fetch(folder);
    await copyFile(driver, path.join(folder, path.basename(driver)));
  };
}

async function output(executable: string, args: string[], cwd: string): Promise<string> {
  return (await execa(executable, args, { cwd })).stdout;
}

export const PROGRAMS: BenchProgram[] = [
  {
    name: 'ninja',
    language: 'C++',
    heldOut: false,
    fetch: fromDebian(
      'ninja-build_1.11.1.orig.tar.gz',
      '31747ae633213f1eda3842686f83c2aa1412e0f5691d1c14dbbcc67fe7400cea',
    ),
    sources: ['src/*.cc'],
    ignore: ['**/*{test,bench,win32,.in}.cc', 'src/browse.cc'],
    flags: [...PLAIN_CXX, '-DUSE_PPOLL'],
    async workload(executable, cwd) {
      const edges = Array.from(
        { length: 40_000 },
        (_, at) => `build out/${at}.o: note ${at < 2 ? '' : `out/${at >> 1}.o`}\n  tag = t${at % 97}\n`,
      );
      await writeFile(
        path.join(cwd, 'build.ninja'),
        `rule note\n  command = echo $tag $in > $out\n  description = NOTE $out\n${edges.join('')}`,
      );
      const runs = [
        ['-j1', 'out/39999.o'],
        ['out/39999.o'],
        ['-t', 'commands'],
        ['-t', 'compdb'],
        ['-t', 'query', 'out/77.o'],
        ['-t', 'clean'],
      ];
      let text = '';
      for (const args of runs) text += await output(executable, args, cwd);
      return text.replaceAll(cwd, '.');
    },
  },
  {
    name: 'keys',
    language: 'C++',
    heldOut: false,
    fetch: withDriver(fromSample('leveldb'), 'docs/tutorial/keys.cpp'),
    sources: ['keys.cpp', '{db,table,util,port}/*.cc'],
    ignore: SAMPLES.leveldb.ignore,
    flags: [...PLAIN_CXX, '-DLEVELDB_PLATFORM_POSIX', '-DOS_LINUX', '-I.', '-Iinclude'],
    libraries: ['-pthread'],
    async workload(executable, cwd) {
      let text = '';
      for (const database of ['a', 'b', 'c', 'd', 'e']) text += await output(executable, [database], cwd);
      return text;
    },
  },
  {
    name: 'astyle',
    language: 'C++',
    heldOut: true,
    fetch: fromDebian('astyle_3.1.orig.tar.gz', 'cbcc4cf996294534bb56f025d6f199ebfde81aa4c271ccbd5ee1c1a3192745d7'),
    sources: ['src/*.cpp'],
    flags: [...PLAIN_CXX, '-include', 'limits.h'],
    async workload(executable, cwd, sources) {
      await cp(path.join(sources, 'src'), cwd, { recursive: true });
      const files = (await readdir(cwd)).sort();
      let text = '';
      for (const style of ['google', 'gnu', 'kr']) {
        await output(
          executable,
          ['--options=none', `--style=${style}`, '--pad-oper', '--max-code-length=80', '--suffix=none', ...files],
          cwd,
        );
        for (const file of files) text += await readFile(path.join(cwd, file), 'utf8');
      }
      return text;
    },
  },
  {
    name: 'lua',
    language: 'C',
    heldOut: false,
    fetch: fromDebian('lua5.4_5.4.4.orig.tar.gz', '164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61'),
    sources: ['src/*.c'],
    ignore: ['src/luac.c'],
    flags: ['-std=gnu99', '-DLUA_USE_POSIX'],
    libraries: ['-lm'],
    workload: (executable, cwd) => output(executable, [path.join(HERE, 'workload.lua')], cwd),
  },
  {
    // One module of 100,000 lines, and a small shell.
    name: 'duktape',
    language: 'C',
    heldOut: false,
    fetch: fromDebian('duktape_2.7.0.orig.tar.xz', '90f8d2fa8b5567c6899830ddef2c03f3c27960b11aca222fa17aa7ac613c2890'),
    sources: ['src/duktape.c', 'examples/eval/eval.c'],
    flags: ['-std=c99', '-Isrc'],
    libraries: ['-lm'],
    workload: async (executable, cwd) =>
      output(executable, [await readFile(path.join(HERE, 'workload.es5'), 'utf8')], cwd),
  },
  {
    name: 'zstd',
    language: 'C',
    heldOut: true,
    fetch: withDriver(fromSample('zstd'), path.join(HERE, 'round-trip.c')),
    sources: ['round-trip.c', 'lib/{common,compress,decompress}/*.c'],
    // The settings that zstd's manual gives for a small library.
    flags: ['-Ilib', '-DZSTD_DISABLE_ASM', '-DZSTD_NO_INLINE', '-DDYNAMIC_BMI2=0'],
    async workload(executable, cwd, sources) {
      return output(
        executable,
        ['lib/compress/zstd_compress.c', 'lib/zstd.h'].map((file) => path.join(sources, file)),
        cwd,
      );
    },
  },
];
