import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { countRules, type FlagRules } from '../../shared/flag-rules';
import type { CorpusChoice } from '../../shared/run-config';
import { keptStorage } from '../app/kept-storage';

/** The corpora and subsets chosen for the next experiment. */
interface Selection {
  choices: CorpusChoice[];
  /** How many modules each choice holds, by its path, where that is known. */
  moduleCounts: Record<string, number | undefined>;
  /** A new corpus joins the choices while `adding`, and else takes their place. */
  stage: 'draft' | 'adding' | 'launched';
  /** What the Corpus screen shows. It `isNew` until the experiment's form has had the chance to take it. */
  open?: { choice: CorpusChoice; moduleCount: number; isNew: boolean };
}

export const useSelection = create(
  persist<Selection>(() => ({ choices: [], moduleCounts: {}, stage: 'draft' }), {
    name: 'whittle-selection',
    version: 1,
    storage: keptStorage(),
  }),
);

export function choiceAt(path: string | undefined): CorpusChoice | undefined {
  return useSelection.getState().choices.find((choice) => choice.path === path);
}

/** Adds a corpus beside the others, unless it is among them. */
export function addChoice(choice: CorpusChoice, moduleCount: number): void {
  const { open } = useSelection.getState();
  if (choiceAt(choice.path)) return;
  // The subset on screen would otherwise differ from the one that is trained on.
  if (open?.choice.path === choice.path) put(open.choice, open.moduleCount);
  else put(choice, moduleCount);
  useSelection.setState({ stage: 'draft' });
}

/** Adds a corpus with the flag rules that it was last opened with. */
export function addRecent({ root, modules }: { root: string; modules: number }, flagRules?: FlagRules): void {
  addChoice({ path: root, ...(countRules(flagRules) > 0 && { flagRules }) }, modules);
}

export function removeChoice(path: string): void {
  useSelection.setState(({ choices, open }) => ({
    choices: choices.filter((choice) => choice.path !== path),
    open: open?.choice.path === path ? { ...open, isNew: false } : open,
  }));
}

/** The corpus on screen closes if it is among the new choices, since it is then out of date. */
export function replaceChoices(choices: CorpusChoice[]): void {
  useSelection.setState(({ open }) => ({
    choices,
    moduleCounts: Object.fromEntries(choices.map(({ path, subset }) => [path, subset?.length])),
    stage: 'draft',
    open: open && !choices.some(({ path }) => path === open.choice.path) ? { ...open, isNew: false } : undefined,
  }));
}

/** Records what the Corpus screen shows. A choice of the same corpus follows it. */
export function showChoice(choice: CorpusChoice, moduleCount: number, isNew: boolean): void {
  useSelection.setState({ open: { choice, moduleCount, isNew } });
  if (choiceAt(choice.path)) put(choice, moduleCount);
}

/** Whether the corpus on screen would take the place of the choices. */
export function wouldReplace({ choices, stage, open }: Selection): boolean {
  return (
    open !== undefined &&
    stage !== 'adding' &&
    choices.length > 0 &&
    !choices.some(({ path }) => path === open.choice.path)
  );
}

/** Puts the corpus on screen in the next experiment. */
export function chooseOpen(stage: 'draft' | 'adding'): void {
  const selection = useSelection.getState();
  if (wouldReplace(selection)) useSelection.setState({ choices: [] });
  if (selection.open) put(selection.open.choice, selection.open.moduleCount);
  useSelection.setState({ stage });
}

/** However the form is reached, it takes the corpus on screen. A mere look at a whole corpus displaces no draft. */
export function enterForm(): void {
  const selection = useSelection.getState();
  const { open, stage } = selection;
  const isMereLook = stage === 'draft' && wouldReplace(selection) && open?.choice.subset === undefined;
  if (open?.isNew && !isMereLook) chooseOpen('draft');
  else if (stage === 'adding') useSelection.setState({ stage: 'draft' });
  if (open?.isNew) useSelection.setState({ open: { ...open, isNew: false } });
}

function put(choice: CorpusChoice, moduleCount: number): void {
  useSelection.setState(({ choices, moduleCounts }) => ({
    choices: choiceAt(choice.path)
      ? choices.map((other) => (other.path === choice.path ? choice : other))
      : [...choices, choice],
    moduleCounts: { ...moduleCounts, [choice.path]: moduleCount },
  }));
}
