import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { keptStorage } from '../app/kept-storage';
import { navigate } from '../app/navigation';
import { searchCatalogues } from '../experiment/catalogue';
import { type Texts, withoutPassword } from '../experiment/settings';

/** The form of a search, which outlives a reload. */
export interface SearchDraft {
  /** Made up from the programs when empty. */
  name: string;
  /** The recorded sample when empty. */
  corpus: string;
  /** All of them when absent. */
  programs?: string[];
  texts: Texts;
}

export const BLANK_SEARCH: SearchDraft = { name: '', corpus: '', programs: undefined, texts: {} };

export const useSearchDraft = create(
  persist<SearchDraft>(() => BLANK_SEARCH, {
    name: 'whittle-search',
    version: 1,
    storage: keptStorage(),
    partialize: (draft) => ({ ...draft, texts: withoutPassword(draft.texts) }),
  }),
);

export function withSearcher(texts: Texts): Texts {
  const [learner] = searchCatalogues.keys();
  return { learner, ...texts };
}

export function setSearchText(key: string, text: string): void {
  useSearchDraft.setState(({ texts }) => ({ texts: { ...texts, [key]: text } }));
}

/** The settings stay, but for the initial plan: that belongs to the last build. */
export function chooseBuild(corpus: string, initialPlan = ''): void {
  useSearchDraft.setState({ name: '', corpus, programs: undefined });
  setSearchText('initialPolicy', initialPlan);
}

export function setUpSearch(corpus: string, initialPlan?: string): void {
  chooseBuild(corpus, initialPlan);
  navigate({ screen: 'search' });
}
