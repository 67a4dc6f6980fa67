import pLimit from 'p-limit';
import { findCompiler } from '../../electron/compiler/toolchain';
import { scanCorpus } from '../../electron/corpus/scan';
import { problems } from '../../electron/problems/registry';
import type { Actor } from '../../electron/rollouts/actor';
import type { Rollout, RolloutJob } from '../../electron/rollouts/job';
import { runBatch } from '../../electron/rollouts/rollout';
import { Workspace } from '../../electron/rollouts/workspace';
import type { ProblemName } from '../../shared/problems/registry';
import { tempFolder } from './temp';

/** Rollouts of a corpus's modules on the real clang, in this thread, one at a time. */
export async function rolloutsOf(corpus: string, problem: ProblemName = 'inlining') {
  const [compiler, { modules }] = await Promise.all([findCompiler(), scanCorpus(corpus)]);
  const host = new Workspace(tempFolder(), problems);
  const settings = { problem, compiler, timeoutSeconds: 60, reproducerFolder: tempFolder() };
  const inTurn = pLimit(1);
  const attempt = (module: RolloutJob['module'], actor: Actor, options: Partial<RolloutJob> = {}) =>
    inTurn(runBatch, [{ ...settings, module, actor, ...options }], host).then(([result]) => result);
  const rollout = async (...job: Parameters<typeof attempt>): Promise<Rollout> => {
    const result = await attempt(...job);
    if (!result.ok) throw new Error(`${result.reason}\n${result.stderr}`);
    return result;
  };
  return { compiler, modules, attempt, rollout };
}
