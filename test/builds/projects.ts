// Small projects of the suite, each built by its own build files.
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { findCompiler, findTool } from '../../electron/compiler/toolchain';
import { type Build, run } from './steps';

const compiler = await findCompiler();
export const clang = compiler.path;
const clangxx = await findTool(compiler, 'clang++');

const command = (...words: (string | string[])[]): string => words.flat().join(' ');

export const bzip2WithMake = (wrapper: string[] = [], env: Record<string, string> = {}): Build => ({
  project: 'bzip2',
  async make(folder, launcher) {
    await run(folder, ['make', '-j2', 'bzip2', 'CFLAGS=-Oz', `CC=${command(launcher, wrapper, clang)}`], env);
  },
  programs: ['bzip2'],
  output: (folder) => run(folder, ['./bzip2', '-dc', 'sample3.bz2']),
});

export const cmarkWithCmake = (generator: string): Build => {
  const program = generator.includes('Multi') ? 'build/src/MinSizeRel/cmark' : 'build/src/cmark';
  return {
    project: 'cmark',
    async make(folder, launcher) {
      const settings = [
        `CMAKE_C_COMPILER=${clang}`,
        `CMAKE_CXX_COMPILER=${clangxx}`,
        `CMAKE_C_COMPILER_LAUNCHER=${launcher.join(';')}`,
        `CMAKE_C_LINKER_LAUNCHER=${launcher.join(';')}`,
        'CMAKE_BUILD_TYPE=MinSizeRel',
        'CMAKE_CONFIGURATION_TYPES=Debug;MinSizeRel',
        'CMAKE_C_FLAGS_MINSIZEREL=-Oz -DNDEBUG',
        'CMAKE_EXPORT_COMPILE_COMMANDS=ON',
        'CMARK_SHARED=OFF',
        'CMARK_TESTS=OFF',
      ];
      await run(folder, ['cmake', '-B', 'build', '-G', generator, ...settings.map((setting) => `-D${setting}`)]);
      await run(folder, ['cmake', '--build', 'build', '--config', 'MinSizeRel']);
    },
    programs: [program],
    output: (folder) => run(folder, [program, 'README.md']),
  };
};

export const tinyxml2WithMeson: Build = {
  project: 'tinyxml2',
  async make(folder, launcher) {
    const env = { CXX: command(launcher, clangxx), CXXFLAGS: '-Oz' };
    await run(folder, ['meson', 'setup', 'build', '--buildtype=plain'], env);
    await run(folder, ['meson', 'compile', '-C', 'build']);
  },
  programs: ['build/xmltest', 'build/libtinyxml2.so.9.0.0'],
  output: async (folder) => /^Pass.*/m.exec(await run(path.join(folder, 'build'), ['./xmltest']))![0],
};

export const expatWithAutotools: Build = {
  project: 'expat',
  async make(folder, launcher) {
    const top = path.join(folder, 'expat');
    await run(top, ['./buildconf.sh']);
    const options = ['--disable-static', '--without-examples', '--without-tests', '--without-docbook'];
    await run(top, ['./configure', ...options, `CC=${command(launcher, clang)}`, 'CFLAGS=-Oz']);
    await run(top, ['make']);
  },
  programs: ['expat/xmlwf/.libs/xmlwf', 'expat/lib/.libs/libexpat.so'],
  async output(folder) {
    await run(folder, ['expat/xmlwf/xmlwf', '-m', '-d', '.', 'expat/doc/xmlwf.xml']);
    return readFileSync(path.join(folder, 'xmlwf.xml'), 'utf8');
  },
};

/** bzip2's library on a Cortex-M4, with newlib-nano and a linker script. `variables` are for Make, which `wrapper` runs. */
function firmwareWith(variables: (launcher: string[]) => string[], wrapper: string[] = []): Build {
  return {
    project: 'bzip2',
    async make(folder, launcher) {
      cpSync('test/builds/firmware', folder, { recursive: true });
      await run(folder, [...wrapper, 'make', ...variables(launcher)]);
    },
    programs: ['firmware.elf'],
    output: (folder) =>
      run(folder, [
        'timeout',
        '60',
        'qemu-system-arm',
        '-M',
        'mps2-an386',
        '-nographic',
        '-semihosting',
        '-kernel',
        'firmware.elf',
      ]),
  };
}

export const firmwareWithGcc = firmwareWith(() => [], ['bear', '--']);

/** clang compiles it against the same headers, and GCC links it. */
export const firmwareWithClang = firmwareWith((launcher) => [
  `CC=${command(launcher, clang, '--target=arm-none-eabi -fshort-enums -isystem /usr/include/newlib/nano -isystem /usr/include/newlib')}`,
  `LINK=${command(launcher, 'arm-none-eabi-gcc')}`,
  'CFLAGS=-Oz',
]);
