import type { ReactNode } from 'react';
import { shownAddress } from '../../shared/redis-url';
import { DEFAULT_MINUTES } from '../../shared/run-config';
import { Checkbox } from '../ui/choices';
import { classes } from '../ui/classes';
import { Disclosure } from '../ui/disclosure';
import { SelectField, TextField } from '../ui/fields';
import { PathField } from '../ui/path-field';
import type { Setting } from './catalogue';
import './experiment.css';
import { textIn, type Texts } from './settings';

/** The draft that the fields show and change. */
export interface SettingsForm {
  texts: Texts;
  errors: Texts;
  /** The keys of the settings that a sweep varies. */
  swept?: string[];
  onChange: (key: string, text: string) => void;
}

interface FieldsProps {
  settings: Setting[];
  form: SettingsForm;
}

const PATHS: Partial<Record<string, 'folder' | 'file'>> = {
  initialPolicy: 'folder',
  clang: 'file',
  vocabulary: 'file',
};

function placeholderOf({ key, defaultText }: Setting, texts: Texts): string {
  if (key === 'minutes' && !textIn(texts, 'steps')) return String(DEFAULT_MINUTES);
  return key === 'minutes' || key === 'steps' ? 'No limit' : defaultText;
}

function SettingField({ setting, form }: { setting: Setting; form: SettingsForm }): ReactNode {
  const { key, title: label, kind, choices } = setting;
  const { texts, errors } = form;
  const help = setting.choiceHelp?.[textIn(texts, key)] ?? setting.help;
  const swept = form.swept?.includes(key);
  const onChange = (text: string): void => form.onChange(key, text);
  const field = { label, error: errors[key], onChange, disabled: swept, help: swept ? 'The sweep sets this.' : help };

  if (kind === 'switch')
    return <Checkbox {...field} checked={textIn(texts, key) === 'true'} onChange={(on) => onChange(String(on))} />;
  if (kind === 'choice') return <SelectField {...field} options={choices} value={textIn(texts, key)} />;
  if (PATHS[key])
    return <PathField {...field} className="experiment-path" kind={PATHS[key]} value={texts[key] ?? ''} />;
  const className = ['redis', 'features'].includes(key) ? 'experiment-path' : undefined;
  return (
    <TextField {...field} className={className} value={texts[key] ?? ''} placeholder={placeholderOf(setting, texts)} />
  );
}

export function SettingFields({ settings, form, className }: FieldsProps & { className?: string }): ReactNode {
  return (
    <div className={classes('form-grid experiment-fields', className)}>
      {settings.map((setting) => (
        <SettingField key={setting.key} setting={setting} form={form} />
      ))}
    </div>
  );
}

/** Folded, but its summary names every setting that is not at its default. */
export function SettingGroup({ title, settings, form }: FieldsProps & { title: string }): ReactNode {
  const { texts } = form;
  const changed = settings.filter(({ key, defaultText }) => textIn(texts, key) !== defaultText);
  const shown = (key: string): string => (key === 'redis' ? shownAddress(textIn(texts, key)) : textIn(texts, key));
  const changes = changed.map(({ key, title: name }) => `${name} ${shown(key)}`).join(' · ');
  return (
    <Disclosure
      summary={
        <>
          {title}
          <span className="muted small truncate experiment-changes">{changes}</span>
        </>
      }
    >
      <SettingFields settings={settings} form={form} />
    </Disclosure>
  );
}
