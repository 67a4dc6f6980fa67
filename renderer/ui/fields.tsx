import { Search } from 'lucide-react';
import { type AriaAttributes, type ReactNode, useId, useState } from 'react';
import { classes } from './classes';

export interface FieldProps {
  label: string;
  /** One line that explains the setting. An error takes its place. */
  help?: ReactNode;
  error?: string;
  hideLabel?: boolean;
  /** The label sits beside the control, as in a toolbar. */
  inline?: boolean;
  disabled?: boolean;
  placeholder?: string;
  autoFocus?: boolean;
  className?: string;
}

type ControlProps = AriaAttributes & Pick<FieldProps, 'disabled' | 'placeholder' | 'autoFocus'> & { id: string };

/** Ties a label and a line of help to any control. */
function Field(props: FieldProps & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const { label, help, error, hideLabel, inline, disabled, placeholder, autoFocus, className, children } = props;
  const id = useId();
  const note = error || help;
  const noteId = note ? `${id}-note` : undefined;
  return (
    <div className={classes('field', inline && 'inline', className)}>
      <label htmlFor={id} className={classes(hideLabel && 'visually-hidden')}>
        {label}
      </label>
      {children({ id, disabled, placeholder, autoFocus, 'aria-invalid': Boolean(error), 'aria-describedby': noteId })}
      {note && (
        <div id={noteId} className={classes('field-help', error && 'bad')}>
          {note}
        </div>
      )}
    </div>
  );
}

export interface Controlled<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

/** The props that tie a field to one key of a form's values. */
export function fieldsOf<Values>(
  values: Values,
  change: (part: Partial<Values>) => void,
): <Key extends keyof Values>(key: Key) => Controlled<Values[Key]> {
  return (key) => ({ value: values[key], onChange: (value) => change({ [key]: value } as object as Partial<Values>) });
}

interface TextFieldProps extends FieldProps, Controlled<string> {
  type?: 'password';
  mono?: boolean;
  multiline?: boolean;
  /** Stands beside the input. */
  button?: ReactNode;
}

export function TextField({ value, onChange, type, mono, multiline, button, ...field }: TextFieldProps): ReactNode {
  const Input = multiline ? 'textarea' : 'input';
  return (
    <Field {...field}>
      {(control) => (
        <div className="text-field">
          <Input
            {...control}
            type={type}
            className={classes('input', mono && 'mono')}
            spellCheck={false}
            rows={multiline ? 3 : undefined}
            value={value}
            onChange={(event) => onChange(event.target.value)}
          />
          {button}
        </div>
      )}
    </Field>
  );
}

type NumberFieldProps = FieldProps & Controlled<number | undefined> & { min?: number; max?: number; step?: number };

/** Gives `undefined` while empty. */
export function NumberField({ value, onChange, min, max, step, ...field }: NumberFieldProps): ReactNode {
  // What is being typed, such as "0.0" on the way to "0.05", must outlive the number that it stands for.
  const [draft, setDraft] = useState<string>();
  return (
    <Field {...field}>
      {(control) => (
        <input
          {...control}
          className="input"
          type="number"
          min={min}
          max={max}
          step={step ?? 'any'}
          value={draft ?? value ?? ''}
          onBlur={() => setDraft(undefined)}
          onChange={({ target }) => {
            setDraft(target.value);
            onChange(target.value === '' ? undefined : target.valueAsNumber);
          }}
        />
      )}
    </Field>
  );
}

type Labelled<Value> = { value: Value; label: string; description?: ReactNode };
export type Option<Value extends string> = Value | Labelled<Value>;

export function labelled<Value extends string>(option: Option<Value>): Labelled<Value> {
  return typeof option === 'string' ? { value: option, label: option } : option;
}

type SelectFieldProps<Value extends string> = FieldProps &
  Controlled<Value> & { options: readonly Option<NoInfer<Value>>[] };

export function SelectField<Value extends string>({
  value,
  onChange,
  options,
  ...field
}: SelectFieldProps<Value>): ReactNode {
  return (
    <Field {...field}>
      {(control) => (
        <select
          {...control}
          className="input"
          value={value}
          onChange={(event) => onChange(event.target.value as Value)}
        >
          {options.map(labelled).map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function SearchField(props: Controlled<string> & { label: string; placeholder?: string }): ReactNode {
  const { label, placeholder = label, value, onChange } = props;
  return (
    <div className="search-field">
      <Search />
      <input
        className="input"
        type="search"
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}
