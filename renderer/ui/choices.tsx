import { RadioGroup } from 'radix-ui';
import { type ReactNode, useId } from 'react';
import { labelled, type Option } from './fields';

interface CheckboxProps {
  label: ReactNode;
  help?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, help, checked, disabled, onChange }: CheckboxProps): ReactNode {
  const helpId = useId();
  return (
    <div className="field">
      <label className="checkbox">
        <input
          type="checkbox"
          checked={checked}
          disabled={disabled}
          aria-describedby={help ? helpId : undefined}
          onChange={(event) => onChange(event.target.checked)}
        />
        {label}
      </label>
      {help && (
        <div id={helpId} className="field-help">
          {help}
        </div>
      )}
    </div>
  );
}

interface RadiosProps<Value extends string> {
  label: string;
  options: readonly Option<NoInfer<Value>>[];
  /** None is chosen when absent. */
  value: Value | undefined;
  onChange: (value: Value) => void;
  /** Cards with a description each, in place of one strip of labels. */
  cards?: boolean;
}

export function Radios<Value extends string>({
  label,
  options,
  value,
  onChange,
  cards,
}: RadiosProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      className={cards ? 'choice-cards' : 'segmented'}
      aria-label={label}
      value={value ?? ''}
      onValueChange={(next) => onChange(next as Value)}
    >
      {options.map(labelled).map((option) => (
        <RadioGroup.Item key={option.value} value={option.value}>
          {cards ? <strong>{option.label}</strong> : option.label}
          {cards && <span className="muted small">{option.description}</span>}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
