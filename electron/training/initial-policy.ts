import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../shared/errors';
import type { RunConfig } from '../../shared/run-config';
import { loadModel } from '../policy/decider';
import { chosenFeatures } from '../policy/feature-choice';
import { isPlanFolder, type Plan } from '../policy/plan/plan';
import { readPlan } from '../policy/plan/plan-folder';
import type { Policy } from '../policy/policy';
import { type ForeignModel, isForeign } from '../policy/tflite/foreign-model';
import { readVocabulary } from '../policy/vocabulary-file';
import { problems } from '../problems/registry';
import { RunFolder } from './folder/run-folder';
import { readBestPlan } from './search/search-files';

/** The policy that a run goes on from. Settings that it cannot meet are refused, not ignored. */
export async function loadInitialPolicy(folder: string, config: RunConfig): Promise<Policy | ForeignModel> {
  const { problem, hiddenUnits } = config;
  const policy = await loadModel(folder);
  if (policy.problem !== problem) {
    throw new UserError(
      `The initial policy is for ${policy.problem}, but the run's problem is ${problem}. Make them the same.`,
    );
  }
  if (isForeign(policy)) return policy;
  const own = policy.network.sizes.slice(1, -1);
  if (hiddenUnits && hiddenUnits.join() !== own.join()) {
    throw new UserError(
      `hiddenUnits asks for [${hiddenUnits.join(', ')}], but the initial policy has [${own.join(', ')}] and keeps its network. ` +
        'Leave out the hidden units, or the initial policy.',
    );
  }
  await requireSameInputs(policy, config);
  return policy;
}

async function requireSameInputs(policy: Policy, { problem, features, vocabulary }: RunConfig): Promise<void> {
  const read = new Set(policy.inputs.flatMap(({ feature }) => policy.features.at(feature)?.name ?? []));
  const isOther = {
    vocabulary: vocabulary && (await readVocabulary(vocabulary, problem)) !== policy.vocabulary,
    features:
      features &&
      !isDeepStrictEqual(chosenFeatures(policy.features, problems[problem].ignoredFeatures, features), read),
  };
  const [key] = Object.entries(isOther).find(([, differs]) => differs) ?? [];
  if (key)
    throw new UserError(`The initial policy keeps its own ${key}. Leave out that setting, or the initial policy.`);
}

/** A search goes on from a plan, from another search's best, or from a network. */
export async function loadSearchStart(folder: string, config: RunConfig): Promise<Plan | Policy> {
  if (isPlanFolder(folder)) return readPlan(folder);
  const start = (await readBestPlan(new RunFolder(folder)))?.plan ?? (await loadInitialPolicy(folder, config));
  if (isForeign(start))
    throw new UserError(
      `A search cannot start from another tool's model. Train a network from ${folder} first, and name its export.`,
    );
  return start;
}
