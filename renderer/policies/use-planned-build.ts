import type { ModelCard } from '../../shared/model-card';
import { useRuns } from '../runs/run-listing';

/** The corpus that a plan was made from, while its search is among the runs. A card holds no path. */
export function usePlannedBuild(card: ModelCard | undefined): string | undefined {
  return useRuns().find(({ status }) => status.createdAt === card?.run.createdAt)?.corpora[0].path;
}
