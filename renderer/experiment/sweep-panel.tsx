import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '../ui/button';
import { Radios } from '../ui/choices';
import { TextField } from '../ui/fields';
import { Form } from '../ui/form';
import { Menu } from '../ui/menu';
import { Panel } from '../ui/panel';
import { everySetting, type Setting } from './catalogue';
import { useDraft } from './draft-store';
import { allSettings, settingOf } from './settings';
import { type Axis, learnersIn, suggestedValues } from './sweep';

const SEED_COUNTS = ['1', '2', '3', '5', '10'];
/** The seed has its own control, and the others change no result. */
const NOT_SWEPT = ['seed', 'jobs', 'redis', 'cache', 'timeoutSeconds'];

function nameOf({ learner, title }: Setting): string {
  return learner ? `${title} (${learner})` : title;
}

export function SweepPanel(): ReactNode {
  const { texts, axes, seeds } = useDraft();
  const learners = learnersIn(texts, axes);
  const unswept = allSettings(texts)
    .filter(
      ({ key, choices }) => !NOT_SWEPT.includes(key) && choices.length !== 1 && !axes.some((axis) => axis.key === key),
    )
    .filter(({ learner }) => learner === undefined || learners.includes(learner))
    .sort((a, b) => Number(!a.learner) - Number(!b.learner));
  const items = unswept.map((setting) => ({
    label: nameOf(setting),
    onSelect: () =>
      useDraft.setState({ axes: [...axes, { key: setting.key, values: suggestedValues(setting, texts) }] }),
  }));
  return (
    <Panel
      title="Sweep"
      help="Queues a run for each seed and each combination of values. They start as cores come free."
    >
      <div className="stack">
        <div className="row">
          <span className="experiment-axis-name">Seeds</span>
          <Radios
            label="Seeds"
            options={SEED_COUNTS}
            value={String(seeds)}
            onChange={(count) => useDraft.setState({ seeds: Number(count) })}
          />
          <span className="spacer" />
          <Menu label="Vary a setting" items={items} trigger={<Button icon={Plus}>Vary a setting</Button>} />
        </div>
        {axes.map((axis) => (
          <AxisRow key={axis.key} axis={axis} />
        ))}
      </div>
    </Panel>
  );
}

function AxisRow({ axis: { key, values } }: { axis: Axis }): ReactNode {
  const setting = (settingOf(useDraft.getState().texts, key) ??
    everySetting().find((candidate) => candidate.key === key)) as Setting;
  const name = nameOf(setting);
  const [offered, setOffered] = useState(() => [
    ...new Set([...suggestedValues(setting, useDraft.getState().texts), ...values]),
  ]);
  const [typed, setTyped] = useState('');
  const setValues = (next: string[]): void => {
    useDraft.setState(({ axes }) => ({ axes: axes.map((axis) => (axis.key === key ? { key, values: next } : axis)) }));
  };
  const toggle = (value: string): void =>
    setValues(offered.filter((other) => (other === value) !== values.includes(other)));

  function addTyped(): void {
    // A bare comma is left in, so that "0,5" is refused rather than read as two values.
    const separator = setting.kind === 'list' || setting.kind === 'text' ? ';' : /[,;]?\s+|;/;
    const added = typed
      .split(separator)
      .map((value) => value.trim())
      .filter(Boolean);
    setOffered([...new Set([...offered, ...added])]);
    setValues([...new Set([...values, ...added])]);
    setTyped('');
  }

  return (
    <div className="row" role="group" aria-label={`Values of ${name}`}>
      <span className="experiment-axis-name" title={setting.help}>
        {name}
      </span>
      {offered.map((value) => (
        <Button
          key={value}
          size="small"
          className="experiment-value"
          aria-pressed={values.includes(value)}
          onClick={() => toggle(value)}
        >
          {value}
        </Button>
      ))}
      {setting.kind !== 'choice' && setting.kind !== 'switch' && (
        <Form className="row experiment-add" onBlur={addTyped} onSubmit={addTyped}>
          <TextField
            hideLabel
            label={`Add a value of ${name}`}
            placeholder="Add a value"
            value={typed}
            onChange={setTyped}
          />
        </Form>
      )}
      <span className="spacer" />
      <IconButton
        label={`Stop varying ${name}`}
        icon={X}
        size="small"
        onClick={() => useDraft.setState(({ axes }) => ({ axes: axes.filter((axis) => axis.key !== key) }))}
      />
    </div>
  );
}
