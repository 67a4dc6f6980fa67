import { create } from 'zustand';
import type { RunConfig } from '../../shared/run-config';
import { useSelection } from '../corpus/selection-store';
import { type Texts, textsOf } from './settings';
import type { Axis } from './sweep';

/** The form, which outlives a visit to another screen. Its corpora are in the selection store. */
interface Draft {
  /** Made up from the settings when empty. */
  name: string;
  texts: Texts;
  axes: Axis[];
  seeds: number;
}

export const useDraft = create<Draft>(() => ({ name: '', texts: {}, axes: [], seeds: 1 }));

export function setText(key: string, text: string): void {
  useDraft.setState(({ texts }) => ({ texts: { ...texts, [key]: text } }));
}

export function draftFrom({ corpora, ...settings }: RunConfig, name: string): void {
  useSelection.getState().replaceAll(corpora);
  useDraft.setState({ name, texts: textsOf(settings), axes: [], seeds: 1 });
}
