import { type ReactNode, useState } from 'react';
import { shownAddress } from '../../shared/redis-url';
import { Radios } from '../ui/choices';
import { classes } from '../ui/classes';
import { Disclosure } from '../ui/disclosure';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import type { Setting } from './catalogue';
import { useDraft } from './draft-store';
import { presetOf, PRESETS, withPreset } from './presets';
import { SettingField } from './setting-field';
import { settingOf, settingsFor, textIn, type Texts } from './settings';
import { learnersIn } from './sweep';

/** These are always in sight. Any other setting of the schema appears in one of the folded groups. */
const MAIN = ['problem', 'learner', 'sampler', 'minutes', 'steps'];

export function SettingsPanel({ errors }: { errors: Texts }): ReactNode {
  const { texts, axes } = useDraft();
  const learners = learnersIn(texts, axes);
  const serving = (learner: string): Setting[] => settingsFor(learner, texts);
  // A run that goes on from a policy says so at once.
  const [main] = useState(() => (texts.initialPolicy ? [...MAIN, 'initialPolicy'] : MAIN));
  const choosePreset = (title: string): void => {
    useDraft.setState({ texts: withPreset(texts, PRESETS.find((preset) => preset.title === title) ?? PRESETS[0]) });
  };
  return (
    <Panel title="Training">
      <div className="stack">
        <Radios
          cards
          label="Preset"
          value={presetOf(texts)?.title}
          onChange={choosePreset}
          options={PRESETS.map(({ title, help }) => ({ value: title, label: title, description: help }))}
        />
        <Fields
          className="experiment-main"
          settings={main.flatMap((key) => settingOf(texts, key) ?? [])}
          errors={errors}
        />
        {textIn(texts, 'sampler') === 'whole' && (
          <Notice title="The subset is the training set, whole">
            Validation and test modules come from outside it. Where there are none, the result is measured on training
            data.
          </Notice>
        )}
        {learners.map((learner) => (
          <Group
            key={learner}
            title={`Settings of ${learner}`}
            errors={errors}
            settings={serving(learner).filter((s) => s.learner)}
          />
        ))}
        <Group title="More settings" errors={errors} settings={serving('').filter(({ key }) => !main.includes(key))} />
      </div>
    </Panel>
  );
}

function Fields({
  settings,
  errors,
  className,
}: {
  settings: Setting[];
  errors: Texts;
  className?: string;
}): ReactNode {
  return (
    <div className={classes('form-grid experiment-fields', className)}>
      {settings.map((setting) => (
        <SettingField key={setting.key} setting={setting} error={errors[setting.key]} />
      ))}
    </div>
  );
}

/** Folded, but its summary names every setting that is not at its default. */
function Group({ title, settings, errors }: { title: string; settings: Setting[]; errors: Texts }): ReactNode {
  const texts = useDraft((draft) => draft.texts);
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
      <Fields settings={settings} errors={errors} />
    </Disclosure>
  );
}
