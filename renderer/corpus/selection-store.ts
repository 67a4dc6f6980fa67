import { create } from 'zustand';
import type { CorpusChoice } from '../../shared/run-config';

/** The corpora and subsets chosen for the next experiment. */
interface Selection {
  choices: CorpusChoice[];
  /** How many modules each choice holds, by its path, where that is known. */
  moduleCounts: Record<string, number | undefined>;
  /** Adds a corpus, or changes the choice that has its path. */
  choose: (choice: CorpusChoice, moduleCount?: number) => void;
  remove: (path: string) => void;
  replaceAll: (choices: CorpusChoice[]) => void;
}

export const useSelection = create<Selection>((set) => ({
  choices: [],
  moduleCounts: {},
  choose: (choice, moduleCount = choice.subset?.length) => set(({ choices, moduleCounts }) => ({
    choices: choices.some(({ path }) => path === choice.path)
      ? choices.map((other) => (other.path === choice.path ? choice : other))
      : [...choices, choice],
    moduleCounts: { ...moduleCounts, [choice.path]: moduleCount },
  })),
  remove: (path) => set(({ choices }) => ({ choices: choices.filter((choice) => choice.path !== path) })),
  replaceAll: (choices) => set({
    choices,
    moduleCounts: Object.fromEntries(choices.map(({ path, subset }) => [path, subset?.length])),
  }),
}));
