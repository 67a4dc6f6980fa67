import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { ModelCard } from '../../shared/model-card';
import { setUpSearch, useSearchDraft } from '../search/search-draft';
import { Button } from '../ui/button';
import { evaluationOf } from './policies-store';
import { usePlannedBuild } from './use-planned-build';

/** Sets up a search from the plan, on the build that it was last evaluated on, or else made from. */
export function RefreshButton({ plan, card }: { plan: string; card?: ModelCard }): ReactNode {
  const evaluated = useStore(evaluationOf(plan), ({ data, input }) => data && input?.corpus.path);
  const planned = usePlannedBuild(card);
  return (
    <Button icon={Search} onClick={() => setUpSearch(evaluated ?? planned ?? useSearchDraft.getState().corpus, plan)}>
      Refresh by a search
    </Button>
  );
}
