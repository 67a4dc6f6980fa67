// A plan is applied in other folders and on other machines, so it knows a file by the end of its path.
import path from 'node:path';
import type { Program } from '../../corpus/program';
import { isWithin } from '../../corpus/record/build-folder';
import { type Plan, type PlannedModule, UNTUNED } from './plan';

/** The plan for these programs that changes nothing. */
export function plainPlan(programs: readonly Program[], compiler: string): Plan {
  const modules = [...new Map(programs.flatMap(({ compiles }) => Object.entries(compiles))).values()];
  const sources = modules.map(({ directory, source }) => path.resolve(directory, source));
  const isGenerated = sources.map((source, at) => isWithin(modules[at].buildFolder, source));
  const top = commonFolder(sources.filter((_, at) => !isGenerated[at]));
  return {
    compiler,
    modules: modules.map(({ name, lto, buildFolder }, at) => {
      return { name, source: path.relative(isGenerated[at] ? buildFolder : top, sources[at]), lto, tuning: UNTUNED };
    }),
    programs: programs.map(({ name, lto, linker }) => ({ name, lto, linker: linker.kind, tuning: UNTUNED })),
  };
}

function commonFolder(files: readonly string[]): string {
  let folder = path.dirname(files[0] ?? '/');
  while (!files.every((file) => isWithin(folder, file))) folder = path.dirname(folder);
  return folder;
}

/** Both paths are absolute. Where one source is compiled twice, the output tells which module is meant. */
export function moduleFor<Module extends Pick<PlannedModule, 'name' | 'source'>>(
  modules: readonly Module[],
  source: string,
  output: string,
): Module | undefined {
  return modules
    .filter((module) => source.endsWith(`/${module.source}`))
    .sort((a, b) => b.source.length - a.source.length || sharedEnd(b.name, output) - sharedEnd(a.name, output))[0];
}

export function programFor<Unit extends { name: string }>(programs: readonly Unit[], output: string): Unit | undefined {
  return programs
    .filter(({ name }) => sharedEnd(name, output) > 0)
    .sort((a, b) => sharedEnd(b.name, output) - sharedEnd(a.name, output) || a.name.length - b.name.length)[0];
}

/** How many names two paths end in alike. */
function sharedEnd(first: string, second: string): number {
  const [one, other] = [first, second].map((file) => file.split('/').reverse());
  const differs = one.findIndex((name, at) => name !== other[at]);
  return differs < 0 ? one.length : differs;
}

/** LLVM's options and its inliner change from one major version to the next. */
export function compilerMismatch(plan: Pick<Plan, 'compiler'>, version: string): string | undefined {
  return parseInt(plan.compiler) === parseInt(version)
    ? undefined
    : `the plan was made with clang ${plan.compiler}, and this is clang ${version}`;
}
