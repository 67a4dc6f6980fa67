import type { CallContext } from '../../shared/call';
import { UserError } from '../../shared/errors';
import type { ModuleDifference } from '../../shared/inspection';
import type { RunFolder } from '../training/folder/run-folder';
import { checkpointAt } from './checkpoint';
import { alternativesIn, spaceOf } from './choices';
import { differenceOf } from './difference';
import type { ModuleAtStep } from './inspect-module';
import { withRunCompiler } from './run-compiler';

export async function whatIf(
  run: RunFolder,
  wanted: ModuleAtStep & { decision: number },
  context: CallContext,
): Promise<ModuleDifference> {
  const { policy } = await checkpointAt(run, wanted.step);
  return withRunCompiler(run, context, async (compiler) => {
    const module = await compiler.module(wanted.module);
    compiler.begin('Compiling both ways', 4);
    const before = await compiler.rollout(module, { kind: 'greedy', policy });
    if (wanted.decision >= before.trajectory.actions.length) {
      throw new UserError(
        `${module.name} has no decision ${wanted.decision + 1} under this checkpoint. Open the module again.`,
      );
    }
    const answer = alternativesIn(spaceOf(policy), before)(wanted.decision);
    if (answer === undefined) {
      throw new UserError(`Decision ${wanted.decision + 1} has no other legal answer. Choose another decision.`);
    }
    const after = await compiler.rollout(module, { kind: 'greedy', policy, overrides: [[wanted.decision, answer]] });
    return differenceOf(compiler, module, before, after);
  });
}
