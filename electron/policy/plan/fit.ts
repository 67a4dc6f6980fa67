import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { PlanFit } from '../../../shared/plan-report';
import { sum } from '../../../shared/statistics';
import type { Program } from '../../corpus/program';
import { compilerMismatch, moduleFor, plainPlan, programFor } from './matching';
import { decisionCount, type Plan } from './plan';

const SEARCH_AGAIN = 'or make a plan for this build with "whittle train --learner search"';

/** A plan under the names of another recording, as a build with it would apply it. Refuses one that has no bearing on it. */
export function fitPlan(
  plan: Plan,
  programs: readonly Program[],
  compiler: string,
  definedIn: (module: string) => readonly string[],
): { plan: Plan; fit: PlanFit } {
  const mismatch = compilerMismatch(plan, compiler);
  if (mismatch)
    throw new UserError(`The plan does not fit: ${mismatch}. Name its compiler with --clang, ${SEARCH_AGAIN}.`);
  const plain = plainPlan(programs, compiler);
  const compiles = new Map(programs.flatMap((program) => Object.entries(program.compiles)));
  const ofModule = plain.modules.map(({ name }) => {
    const { directory, source, output } = compiles.get(name)!;
    return moduleFor(plan.modules, path.resolve(directory, source), path.resolve(directory, output));
  });
  const ofProgram = programs.map(({ directory, output }) => programFor(plan.programs, path.resolve(directory, output)));
  if (!ofModule.some(Boolean) || !ofProgram.some(Boolean)) {
    const names = ({ programs: own }: Plan): string => own.map(({ name }) => name).join(', ');
    throw new UserError(
      `The plan is for ${names(plan)}, and this build makes ${names(plain)}${ofProgram.some(Boolean) ? ' from other sources' : ''}. ` +
        `Name the corpus that the plan was made from, ${SEARCH_AGAIN}.`,
    );
  }
  plain.programs.forEach(({ name, lto, linker }, at) => {
    const made = ofProgram[at];
    if (made && (made.lto !== lto || made.linker !== linker)) {
      throw new UserError(
        `The plan links ${name} ${describeLink(made)}, and this build ${describeLink({ lto, linker })}. Build it as it was, ${SEARCH_AGAIN}.`,
      );
    }
  });

  const applied = plain.modules.map((module, at) => (ofModule[at]?.lto === module.lto ? ofModule[at] : undefined));
  const everywhere = new Set(plain.modules.flatMap(({ name }) => definedIn(name)));
  const definedFor = new Map<object | undefined, ReadonlySet<string>>([
    ...applied.map((made, at) => [made, new Set(definedIn(plain.modules[at].name))] as const),
    ...ofProgram.map((made) => [made, everywhere] as const),
  ]);
  const units = [...plan.modules, ...plan.programs];
  const applying = units.map((unit) => {
    const [defined, { options, attributes, keptCalls }] = [definedFor.get(unit), unit.tuning];
    if (!defined) return 0;
    const calls = keptCalls.filter(({ callee, caller }) => defined.has(callee) && everywhere.has(caller));
    return options.length + attributes.filter(([name]) => defined.has(name)).length + calls.length;
  });
  return {
    plan: {
      compiler,
      modules: plain.modules.map((module, at) => ({ ...module, tuning: (applied[at] ?? module).tuning })),
      programs: plain.programs.map((program, at) => ({ ...program, tuning: (ofProgram[at] ?? program).tuning })),
    },
    fit: {
      decisions: sum(units.map(({ tuning }) => decisionCount(tuning))),
      applying: sum(applying),
      newModules: plain.modules.filter((_, at) => !applied[at]).map(({ name }) => name),
      goneModules: plan.modules.filter((module) => !definedFor.has(module)).map(({ name }) => name),
    },
  };
}

function describeLink({ lto, linker }: Pick<Plan['programs'][number], 'lto' | 'linker'>): string {
  return `with ${linker === 'lld' ? 'lld' : 'GNU ld'} and ${{ none: 'no LTO', thin: 'ThinLTO', full: 'full LTO' }[lto]}`;
}
