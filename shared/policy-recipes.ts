import type { LauncherSetup, PlanOutline } from './policy-listing';
import { DEFAULT_PROBLEM, growthFlags, modelFlags, PROBLEM_INFO, type ProblemName } from './problems/registry';
import { cmakeList, command, makeValue } from './recipe-words';
import { shellQuote } from './shell-quote';

export type RecipeName = 'cmake' | 'make' | 'direct' | 'embedded' | 'tflite';

export type PlanRecipeName = 'include' | 'flags' | 'launcher';

function cmakeRecipe(
  problem: ProblemName,
  { clang, clangxx }: LauncherSetup,
  launcher?: string[],
  ...more: string[][]
): string {
  const { optLevel, cost } = PROBLEM_INFO[problem];
  const { folder: build, type } = cost.build;
  return [
    command(
      ['cmake', '-B', build, `-DCMAKE_BUILD_TYPE=${type}`],
      ...Object.entries({ C: clang, CXX: clangxx }).flatMap(([language, compiler]) => [
        [`-DCMAKE_${language}_COMPILER=${compiler}`],
        [`-DCMAKE_${language}_FLAGS_${type.toUpperCase()}=-${optLevel} -DNDEBUG`],
        ...(launcher ? [[`-DCMAKE_${language}_COMPILER_LAUNCHER=${cmakeList(launcher)}`]] : []),
      ]),
      ...more,
    ),
    command(['cmake', '--build', build, '--parallel']),
  ].join('\n');
}

function makeRecipe(problem: ProblemName, { clang, clangxx }: LauncherSetup, launcher: string[]): string {
  const level = `-${PROBLEM_INFO[problem].optLevel}`;
  return command(
    ['make', '-j8', `CFLAGS=${level}`, `CXXFLAGS=${level}`],
    [`CC=${makeValue([...launcher, clang])}`],
    [`CXX=${makeValue([...launcher, clangxx])}`],
  );
}

/** For each way to use a plan, the commands to paste into a shell. They suit a build that was recorded with the defaults. */
export function planRecipes(
  folder: string,
  { programs, module }: PlanOutline,
  setup: LauncherSetup,
): Record<PlanRecipeName, string> {
  const driver = shellQuote([module?.source.endsWith('.c') ? setup.clang : setup.clangxx]);
  const config = (kind: string, name: string): string => shellQuote(['--config', `${folder}/${kind}/${name}.cfg`]);
  const lines = (...parts: string[]): string => parts.join(' \\\n  ');
  return {
    include: cmakeRecipe(DEFAULT_PROBLEM, setup, undefined, [`-DCMAKE_PROJECT_INCLUDE=${folder}/plan.cmake`]),
    flags: [
      ...(module
        ? [
            lines(
              `${driver} $FLAGS`,
              config('modules', module.name),
              shellQuote(['-c', module.source, '-o', module.name]),
            ),
          ]
        : []),
      ...programs.map((name) =>
        lines(`${driver} $LDFLAGS $OBJECTS`, config('programs', name), shellQuote(['-o', name])),
      ),
    ].join('\n'),
    launcher: makeRecipe(DEFAULT_PROBLEM, setup, [...setup.whittle, 'cc', '--policy', folder, '--']),
  };
}

/** For each way to use a policy, the commands to paste into a shell. */
export function policyRecipes(
  folder: string,
  problem: ProblemName,
  setup: LauncherSetup,
  { guarded = true, unlimited = false } = {},
): Record<RecipeName, string> {
  const { whittle, clangxx } = setup;
  const launcher = [...whittle, 'cc', '--policy', folder, ...(guarded ? [] : ['--no-guard']), '--'];
  const { embeddedModel: model, otherModel, optLevel, options } = PROBLEM_INFO[problem];
  const level = `-${optLevel}`;
  const growth = growthFlags(problem, unlimited);
  const file = (extension: string): string => `${folder}/${model}.${extension}`;
  return {
    cmake: cmakeRecipe(problem, setup, launcher),
    make: makeRecipe(problem, setup, launcher),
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
      command(['llvm-build/bin/clang++', level, '-mllvm', `${options.advisor}=release`, ...growth, '-c', 'main.cpp']),
    ].join('\n'),
    tflite: command(['clang++', level, '-c', 'main.cpp'], [...modelFlags(problem, folder), ...growth]),
  };
}
