import type { ReactNode } from 'react';
import { DEFAULT_MINUTES } from '../../shared/run-config';
import { Checkbox } from '../ui/choices';
import { SelectField, TextField } from '../ui/fields';
import { PathField } from '../ui/path-field';
import type { Setting } from './catalogue';
import { setText, useDraft } from './draft-store';
import { textIn, type Texts } from './settings';

const PATHS: Partial<Record<string, 'folder' | 'file'>> = { initialPolicy: 'folder', clang: 'file' };

function placeholderOf({ key, defaultText }: Setting, texts: Texts): string {
  if (key === 'minutes' && !textIn(texts, 'steps')) return String(DEFAULT_MINUTES);
  return key === 'minutes' || key === 'steps' ? 'No limit' : defaultText;
}

export function SettingField({ setting, error }: { setting: Setting; error?: string }): ReactNode {
  const { key, title: label, help, kind, choices } = setting;
  const texts = useDraft((draft) => draft.texts);
  const swept = useDraft((draft) => draft.axes.some((axis) => axis.key === key));
  const onChange = (text: string): void => setText(key, text);
  const field = { label, error, onChange, disabled: swept, help: swept ? 'The sweep sets this.' : help };

  if (kind === 'switch')
    return <Checkbox {...field} checked={textIn(texts, key) === 'true'} onChange={(on) => onChange(String(on))} />;
  if (kind === 'choice') return <SelectField {...field} options={choices} value={textIn(texts, key)} />;
  if (PATHS[key])
    return <PathField {...field} className="experiment-path" kind={PATHS[key]} value={texts[key] ?? ''} />;
  const className = key === 'redis' ? 'experiment-path' : undefined;
  return (
    <TextField {...field} className={className} value={texts[key] ?? ''} placeholder={placeholderOf(setting, texts)} />
  );
}
