import { EMBEDDED_MODELS } from './embedded-models';
import type { LauncherSetup } from './policy-listing';
import type { ProblemName } from './run-config';
import { shellQuote } from './shell-quote';

export type RecipeName = 'cmake' | 'make' | 'direct' | 'embedded' | 'tflite';

/** For each way to use a policy, the commands to paste into a shell. */
export function policyRecipes(folder: string, problem: ProblemName, setup: LauncherSetup, neverWorse = false): Record<RecipeName, string> {
  const { whittle, clang, clangxx } = setup;
  const launcher = [...whittle, 'cc', '--policy', folder, ...(neverWorse ? ['--never-worse'] : []), '--'];
  const cmakeList = launcher.map((word) => word.replaceAll(';', '\\;')).join(';');
  // make hands the variable to a shell, after expanding its own `$`.
  const makeValue = (compiler: string): string => shellQuote([...launcher, compiler]).replaceAll('$', '$$$$');
  const model = EMBEDDED_MODELS[problem];
  const file = (extension: string): string => `${folder}/${model}.${extension}`;
  return {
    cmake: [
      command(
        ['cmake', '-B', 'build-small', '-DCMAKE_BUILD_TYPE=MinSizeRel'],
        ...Object.entries({ C: clang, CXX: clangxx }).flatMap(([language, compiler]) => [
          [`-DCMAKE_${language}_COMPILER=${compiler}`, `-DCMAKE_${language}_FLAGS_MINSIZEREL=-Oz -DNDEBUG`],
          [`-DCMAKE_${language}_COMPILER_LAUNCHER=${cmakeList}`],
        ]),
      ),
      command(['cmake', '--build', 'build-small', '--parallel']),
    ].join('\n'),
    make: command(['make', '-j8', 'CFLAGS=-Oz', 'CXXFLAGS=-Oz'], [`CC=${makeValue(clang)}`], [`CXX=${makeValue(clangxx)}`]),
    direct: command(launcher, [clangxx, '-Oz', '-c', 'main.cpp', '-o', 'main.o']),
    embedded: [
      command([clangxx, '-O2', '-fPIC', '-c', file('cpp')], ['-o', file('o')]),
      command(
        ['cmake', '-S', 'llvm-project/llvm', '-B', 'llvm-build', '-DLLVM_ENABLE_PROJECTS=clang'],
        ['-DCMAKE_BUILD_TYPE=Release', '-DLLVM_RAEVICT_MODEL_PATH=none'],
        ['-DTENSORFLOW_AOT_PATH=/path/to/site-packages/tensorflow'],
        [`-DLLVM_OVERRIDE_MODEL_HEADER_${model.toUpperCase()}=${file('h')}`],
        [`-DLLVM_OVERRIDE_MODEL_OBJECT_${model.toUpperCase()}=${file('o')}`],
      ),
      command(['cmake', '--build', 'llvm-build', '--target', 'clang']),
      command(['llvm-build/bin/clang++', '-Oz', '-mllvm', '-enable-ml-inliner=release', '-c', 'main.cpp']),
    ].join('\n'),
    tflite: command(
      ['clang++', '-Oz', '-c', 'main.cpp', '-mllvm', '-enable-ml-inliner=development'],
      ['-mllvm', `-ml-inliner-model-under-training=${folder}`],
    ),
  };
}

function command(...lines: string[][]): string {
  return lines.map(shellQuote).join(' \\\n  ');
}
