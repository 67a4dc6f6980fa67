import path from 'node:path';
import { UserError } from '../../shared/errors';
import { modelFlags } from '../../shared/problems/registry';
import { shellQuote } from '../../shared/shell-quote';
import type { Policy } from '../policy/policy';
import { type ForeignModel, isForeign } from '../policy/tflite/foreign-model';
import type { Compiled } from './job';
import type { ModuleCompiler } from './module-compiler';
import { CompileFailure, reproducerPath } from './reproducer';

const LACKS_TFLITE = /Unknown command line argument '-[\w-]*model[\w-]*=/;

/** For a clang built with TFLite: it loads the policy's folder and decides by itself, so the trajectory is empty. */
export async function compileWithModelFolder(
  compiler: ModuleCompiler,
  policy: Policy | ForeignModel,
): Promise<Compiled> {
  const { job, workspace } = compiler;
  if (isForeign(policy) && policy.selector !== undefined)
    throw new UserError(
      'The development mode cannot choose among the models in a combined one. Use the interactive mode.',
    );
  const { writePolicyFolder } = await import('../policy/tflite/policy-folder');
  const folder = path.join(workspace.scratch, 'policy');
  await writePolicyFolder(folder, policy);
  try {
    return await compiler.compile(undefined, modelFlags(job.problem, folder));
  } catch (error) {
    if (!(error instanceof CompileFailure)) throw error;
    const { failure } = error;
    if (LACKS_TFLITE.test(failure.stderr)) {
      throw new UserError(
        `${job.compiler.path} was built without TFLite, which the development mode needs. ` +
          `Use the interactive mode, or name a clang built with it.\n${failure.stderr}`,
      );
    }
    const kept = reproducerPath(job, isForeign(policy) ? policy.name : policy.network.weights);
    await writePolicyFolder(kept, policy);
    const [lost, found] = [folder, kept].map((model) => shellQuote(modelFlags(job.problem, model)));
    throw new CompileFailure({ ...failure, reproducer: failure.reproducer.replace(lost, () => found) });
  }
}
