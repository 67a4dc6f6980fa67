import type { RunConfig } from '../../shared/run-config';
import { loadCorpora } from '../corpus/corpora';
import { chosenFeatures } from '../policy/feature-choice';
import { readVocabulary } from '../policy/vocabulary-file';
import { problems } from '../problems/registry';
import { withWorkers } from '../rollouts/workers';

const MODULES_TRIED = 8;

/** Only clang can tell its features, so a small module is compiled before a run is made. The warm start checks again. */
export async function checkFeatures(config: RunConfig): Promise<void> {
  const { problem, clang, features: setting } = config;
  const vocabulary = await readVocabulary(config.vocabulary, problem);
  if ((setting ?? vocabulary) === undefined || config.initialPolicy !== undefined) return;
  await withWorkers({ problem, clang, jobs: 1, cache: false }, new AbortController().signal, async (workers) => {
    const { modules } = await loadCorpora(config.corpora, workers.settings.compiler);
    for (const module of modules.sort((a, b) => a.bitcodeBytes - b.bitcodeBytes).slice(0, MODULES_TRIED)) {
      const result = await workers.rollout(module, { kind: 'heuristic' }, { vocabulary, sizesOnly: true });
      if (result.ok && result.trajectory.features.length > 0)
        return void chosenFeatures(result.trajectory.features, problems[problem].ignoredFeatures, setting);
    }
  });
}
