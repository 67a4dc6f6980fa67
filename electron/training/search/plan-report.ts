import type { PlanReport } from '../../../shared/plan-report';
import { compare } from '../../../shared/reward';
import { sum } from '../../../shared/statistics';
import type { Program } from '../../corpus/program';
import { driftNote } from '../../evaluation/whole-build';
import type { Searcher, SearchSpace } from '../../learners/searcher';
import { FULL_COST } from '../../policy/plan/options';
import { decisionCount, type Plan } from '../../policy/plan/plan';
import { linkedFunctions } from '../../rollouts/plans/function-sizes';
import type { Build } from '../../rollouts/plans/plan-builder';
import type { PlainPrograms } from './search-files';

export function sizesOf(build: Build, programs: readonly Program[]): PlainPrograms {
  return new Map(
    programs.map((program) => {
      const functions = [...linkedFunctions(build, [program])].map(
        ([name, { bytes }]) => [name, Math.round(bytes)] as const,
      );
      return [program.name, { text: build.programs.get(program.name)!.text, functions: new Map(functions) }];
    }),
  );
}

/** What a plan does to the programs, down to the decisions behind each function that changed. */
export function reportOn(
  searcher: Searcher,
  space: SearchSpace,
  plain: PlainPrograms,
  { plan, build, step }: { plan: Plan; build: Build; step: number },
): PlanReport {
  const decisionsBehind = searcher.explain(space, plan, build);
  const units = [...plan.modules, ...plan.programs];
  return {
    step,
    programs: [...plain].map(([name, { text }]) => ({ name, ...compare(text, build.programs.get(name)!.text) })),
    programNotes: space.programs.flatMap((program) => driftNote(program, plain.get(program.name)!.text)),
    decisions: sum(units.map(({ tuning }) => decisionCount(tuning))),
    functions: space.programs.flatMap((program) => {
      const [before, after] = [plain.get(program.name)!.functions, linkedFunctions(build, [program])];
      return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
        const [baseline, policy] = [before.get(name) ?? 0, Math.round(after.get(name)?.bytes ?? 0)];
        if (baseline === policy) return [];
        return {
          program: program.name,
          name,
          baseline,
          policy,
          module: after.get(name)?.owner,
          decisions: decisionsBehind(name),
        };
      });
    }),
    options: units.flatMap((unit) => {
      const options = unit.tuning.options.filter((word) => word !== FULL_COST);
      return options.length > 0 ? { name: unit.name, isLink: 'linker' in unit, options } : [];
    }),
  };
}
