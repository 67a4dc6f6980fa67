import type { LauncherSetup } from './policy-listing';
import { modelFlags, PROBLEM_INFO, type ProblemName } from './problems/registry';
import { cmakeList, command, makeValue } from './recipe-words';

export type RecipeName = 'cmake' | 'make' | 'direct' | 'embedded' | 'tflite';

/** For each way to use a policy, the commands to paste into a shell. */
export function policyRecipes(
  folder: string,
  problem: ProblemName,
  setup: LauncherSetup,
  guarded = true,
): Record<RecipeName, string> {
  const { whittle, clang, clangxx } = setup;
  const launcher = [...whittle, 'cc', '--policy', folder, ...(guarded ? [] : ['--no-guard']), '--'];
  const { embeddedModel: model, otherModel, optLevel, options, cost } = PROBLEM_INFO[problem];
  const level = `-${optLevel}`;
  const { folder: build, type } = cost.build;
  const file = (extension: string): string => `${folder}/${model}.${extension}`;
  return {
    cmake: [
      command(
        ['cmake', '-B', build, `-DCMAKE_BUILD_TYPE=${type}`],
        ...Object.entries({ C: clang, CXX: clangxx }).flatMap(([language, compiler]) => [
          [`-DCMAKE_${language}_COMPILER=${compiler}`],
          [`-DCMAKE_${language}_FLAGS_${type.toUpperCase()}=${level} -DNDEBUG`],
          [`-DCMAKE_${language}_COMPILER_LAUNCHER=${cmakeList(launcher)}`],
        ]),
      ),
      command(['cmake', '--build', build, '--parallel']),
    ].join('\n'),
    make: command(
      ['make', '-j8', `CFLAGS=${level}`, `CXXFLAGS=${level}`],
      [`CC=${makeValue([...launcher, clang])}`],
      [`CXX=${makeValue([...launcher, clangxx])}`],
    ),
    direct: command(launcher, [clangxx, level, '-c', 'main.cpp', '-o', 'main.o']),
    embedded: [
      command([clangxx, '-O2', '-fPIC', '-c', file('cpp')], ['-o', file('o')]),
      command(
        ['cmake', '-S', 'llvm-project/llvm', '-B', 'llvm-build', '-DLLVM_ENABLE_PROJECTS=clang'],
        ['-DCMAKE_BUILD_TYPE=Release', `-DLLVM_${otherModel}_MODEL_PATH=none`],
        ['-DTENSORFLOW_AOT_PATH=/path/to/site-packages/tensorflow'],
        [`-DLLVM_OVERRIDE_MODEL_HEADER_${model.toUpperCase()}=${file('h')}`],
        [`-DLLVM_OVERRIDE_MODEL_OBJECT_${model.toUpperCase()}=${file('o')}`],
      ),
      command(['cmake', '--build', 'llvm-build', '--target', 'clang']),
      command(['llvm-build/bin/clang++', level, '-mllvm', `${options.advisor}=release`, '-c', 'main.cpp']),
    ].join('\n'),
    tflite: command(['clang++', level, '-c', 'main.cpp'], modelFlags(problem, folder)),
  };
}
