import { columnOf } from '../../compiler/tensor-spec';
import { replayModel } from '../../policy/model';
import type { ModuleCompiler } from '../../rollouts/module-compiler';
import type { Teacher, Trajectory } from '../../rollouts/problem';
import { observationAt } from '../../rollouts/trajectory-recorder';

const INCLUDE_DEFAULT = ['-mllvm', '-inliner-interactive-include-default'];
const DEFAULT_CHOICE = 'inlining_default';
export const BLOCK_COUNT = 'callee_basic_block_count';

/** One call of a function whose three blocks cannot be merged. */
const THREE_BLOCK_CALLEE = `
declare void @effect()
define void @callee(i1 %wanted) {
  br i1 %wanted, label %act, label %done
act:
  call void @effect()
  br label %done
done:
  ret void
}
define void @caller(i1 %wanted) {
  call void @callee(i1 %wanted)
  ret void
}`;

/** By the compiler's identity. */
const choiceFeatures = new Map<string, string>();

/** LLVM's own heuristic, whose choice clang sends as one more feature. */
export const heuristic: Teacher = {
  // Some compilers that call themselves 21 are older than the fix: see `choiceFeature`.
  told: { flags: INCLUDE_DEFAULT, feature: DEFAULT_CHOICE, sinceVersion: 22 },

  async follow(compiler) {
    const feature = await choiceFeature(compiler);
    const echo = await compiler.compile(
      {
        bind(features) {
          const choice = columnOf(features, feature);
          return (observation) => observation[choice];
        },
      },
      INCLUDE_DEFAULT,
    );
    // Where the choice overwrites a real feature, clean observations take a second compile.
    if (feature !== DEFAULT_CHOICE) return compiler.compile(replayModel(echo.trajectory.actions));
    return { ...echo, trajectory: withoutFeature(echo.trajectory, feature) };
  },

  async along({ actions }, compiler) {
    const feature = await choiceFeature(compiler);
    const { trajectory } = await compiler.compile(replayModel(actions), INCLUDE_DEFAULT);
    const choice = columnOf(trajectory.features, feature);
    return actions.map((_, index) => observationAt(trajectory, index)[choice]);
  },
};

/** Until May 2025, LLVM wrote the heuristic's choice over the callee's block count and left `inlining_default` at 0. */
async function choiceFeature(compiler: ModuleCompiler): Promise<string> {
  const { identity } = compiler.job.compiler;
  let feature = choiceFeatures.get(identity);
  if (feature === undefined) {
    const { features, observations } = await compiler.ask(THREE_BLOCK_CALLEE, INCLUDE_DEFAULT);
    feature = observations[columnOf(features, BLOCK_COUNT)] <= 1 ? BLOCK_COUNT : DEFAULT_CHOICE;
    choiceFeatures.set(identity, feature);
  }
  return feature;
}

function withoutFeature(trajectory: Trajectory, name: string): Trajectory {
  const { features, observations } = trajectory;
  const column = columnOf(features, name);
  return {
    ...trajectory,
    features: features.toSpliced(column, 1),
    observations: observations.filter((_, at) => at % features.length !== column),
  };
}
