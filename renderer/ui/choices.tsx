import { RadioGroup } from 'radix-ui';
import { type ReactNode, useId } from 'react';
import { type Controlled, labelled, type Option } from './fields';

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

type SegmentedProps<Value extends string> = Controlled<Value> & {
  label: string;
  options: readonly Option<NoInfer<Value>>[];
};

export function Segmented<Value extends string>({ label, options, value, onChange }: SegmentedProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
    >
      {options.map(labelled).map((option) => (
        <RadioGroup.Item key={option.value} value={option.value}>
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}

interface ChoiceCardsProps<Value extends string> {
  label: string;
  options: readonly { value: Value; label: string; description: ReactNode }[];
  /** No card is chosen when absent. */
  value: Value | undefined;
  onChange: (value: Value) => void;
}

export function ChoiceCards<Value extends string>({
  label,
  options,
  value,
  onChange,
}: ChoiceCardsProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      className="choice-cards"
      aria-label={label}
      value={value ?? ''}
      onValueChange={(next) => onChange(next as Value)}
    >
      {options.map((option) => (
        <RadioGroup.Item key={option.value} value={option.value}>
          <strong>{option.label}</strong>
          <span className="muted small">{option.description}</span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
