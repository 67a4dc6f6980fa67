import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { RunConfig } from '../../shared/run-config';
import { keptStorage } from '../app/kept-storage';
import { replaceChoices, useSelection } from '../corpus/selection-store';
import { toast } from '../ui/toast';
import { type Texts, textsOf, withoutPassword } from './settings';
import type { Axis } from './sweep';

/** The form, which outlives a reload. Its corpora are in the selection store. */
interface Draft {
  /** Made up from the settings when empty. */
  name: string;
  texts: Texts;
  axes: Axis[];
  seeds: number;
}

const BLANK: Draft = { name: '', texts: {}, axes: [], seeds: 1 };

export const useDraft = create(
  persist<Draft>(() => BLANK, {
    name: 'whittle-draft',
    version: 1,
    storage: keptStorage(),
    partialize: (draft) => ({ ...draft, texts: withoutPassword(draft.texts) }),
  }),
);

export function resetDraft(): void {
  const [draft, { choices }] = [useDraft.getState(), useSelection.getState()];
  replaceChoices([]);
  useDraft.setState(BLANK);
  function undo(): void {
    replaceChoices(choices);
    useDraft.setState(draft);
  }
  toast('The form is back at its defaults.', { label: 'Undo', run: undo });
}

export function setText(key: string, text: string): void {
  useDraft.setState(({ texts }) => ({ texts: { ...texts, [key]: text } }));
}

export function draftFrom({ corpora, ...settings }: RunConfig, name: string): void {
  replaceChoices(corpora);
  useDraft.setState({ name, texts: textsOf(settings), axes: [], seeds: 1 });
}
