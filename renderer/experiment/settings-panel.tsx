import { type ReactNode, useState } from 'react';
import { Radios } from '../ui/choices';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import type { Setting } from './catalogue';
import { setText, useDraft } from './draft-store';
import { presetOf, PRESETS, withPreset } from './presets';
import { SettingFields, SettingGroup } from './setting-fields';
import { settingOf, settingsFor, textIn, type Texts } from './settings';
import { learnersIn } from './sweep';

/** These are always in sight. Any other setting of the schema appears in one of the folded groups. */
const MAIN = ['problem', 'learner', 'sampler', 'minutes', 'steps'];

export function SettingsPanel({ errors }: { errors: Texts }): ReactNode {
  const { texts, axes } = useDraft();
  const form = { texts, errors, swept: axes.map(({ key }) => key), onChange: setText };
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
        <SettingFields
          className="experiment-main"
          settings={main.flatMap((key) => settingOf(texts, key) ?? [])}
          form={form}
        />
        {textIn(texts, 'sampler') === 'whole' && (
          <Notice title="The subset is the training set, whole">
            Validation and test modules come from outside it. Where there are none, the result is measured on training
            data.
          </Notice>
        )}
        {learners.map((learner) => (
          <SettingGroup
            key={learner}
            title={`Settings of ${learner}`}
            form={form}
            settings={serving(learner).filter((s) => s.learner)}
          />
        ))}
        <SettingGroup
          title="More settings"
          form={form}
          settings={serving('').filter(({ key }) => !main.includes(key))}
        />
      </div>
    </Panel>
  );
}
