// The defaults that follow from what kind of corpus a new run has. They go into its config, so a resume does not look again.
import { UserError } from '../../shared/errors';
import { DEFAULT_PROBLEM, OWN_LEARNER } from '../../shared/problems/registry';
import { PROFILED_SETTINGS } from '../../shared/profile';
import type { RunConfigInput } from '../../shared/run-config';
import { corpusRoot } from '../corpus/description';
import { isProfiled } from '../corpus/profile/profile-folder';
import { readCompiles } from '../corpus/recording';
import { builtInFor } from '../policy/policy-name';
import { searcherOf } from '../problems/learner-registry';

type Settings = Partial<RunConfigInput>;

export function withProfileDefaults<Given extends Settings>(settings: Given): Given {
  const { corpora = [] } = settings;
  if (!corpora.some(({ path }) => isProfiled(path))) return { ...settings, profiled: undefined };
  if (corpora.length > 1)
    throw new UserError('A profiled corpus tunes one program, so it is trained on alone. Leave out the others.');
  return { ...PROFILED_SETTINGS, ...settings, profiled: true };
}

/**
 * On programs that were recorded without LTO, a search and the default learner start from the pretrained policy. Not so where a figure is to be held out or
 * the network is to be another, nor in a sweep, whose learners must start alike.
 */
export async function withDefaultStart<Given extends Settings>(settings: Given): Promise<Given> {
  const { corpora = [], problem = DEFAULT_PROBLEM, learner = OWN_LEARNER, initialPolicy } = settings;
  const { hiddenUnits, features, vocabulary, rewardCommand, testCorpora, objective, mode } = settings;
  const isUsual =
    (learner === OWN_LEARNER || searcherOf({ learner })) &&
    [initialPolicy, hiddenUnits, features, vocabulary, rewardCommand, testCorpora?.[0]].every(
      (value) => value === undefined,
    ) &&
    objective !== 'object' &&
    mode !== 'development';
  if (!isUsual) return settings;
  const recordings = await Promise.all(corpora.map(({ path }) => readCompiles(corpusRoot(path))));
  const isReached = recordings.every(
    (compiles) => compiles.size > 0 && [...compiles.values()].every(({ lto }) => lto === 'none'),
  );
  return isReached ? { ...settings, initialPolicy: builtInFor(problem) } : settings;
}
