import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { OPT_LEVELS } from '../../shared/corpus';
import { Button, IconButton } from '../ui/button';
import { Radios } from '../ui/choices';
import { fieldsOf, SelectField, TextField } from '../ui/fields';
import { Panel } from '../ui/panel';
import { PathField } from '../ui/path-field';
import { type ImportForm as Form, useImportForm } from './import-store';
import { INPUT_KINDS, type InputKind } from './input-kinds';

const KINDS = Object.entries(INPUT_KINDS).map(([value, { label, description }]) => ({
  value: value as InputKind,
  label,
  description,
}));
const LEVELS = [
  { value: 'own' as const, label: 'As in the build' },
  ...OPT_LEVELS.map((value) => ({ value, label: `-${value}` })),
];

const change = (fields: Partial<Form>): void => void useImportForm.setState(fields);

export function ImportForm(): ReactNode {
  const form = useImportForm();
  const { kind, inputs } = form;
  const bound = fieldsOf(form, change);
  const { field, browse, help } = INPUT_KINDS[kind];
  function chooseKind(next: InputKind): void {
    change({ kind: next, inputs: next === 'corpora' && inputs.length === 1 ? [...inputs, ''] : inputs });
  }
  return (
    <>
      <Panel title="From">
        <Radios cards label="Kind of input" options={KINDS} value={kind} onChange={chooseKind} />
        {inputs.map((input, index) => (
          <div key={index} className="field-with-button">
            <PathField
              label={index === 0 ? field : `${field} ${index + 1}`}
              kind={browse}
              value={input}
              onChange={(next) => change({ inputs: inputs.with(index, next) })}
            />
            {inputs.length > 1 && (
              <IconButton
                label={`Remove input ${index + 1}`}
                icon={X}
                onClick={() => change({ inputs: inputs.toSpliced(index, 1) })}
              />
            )}
          </div>
        ))}
        <div className="row">
          <p className="muted small spacer">{help}</p>
          <Button size="small" icon={Plus} onClick={() => change({ inputs: [...inputs, ''] })}>
            Add an input
          </Button>
        </div>
        {kind === 'commands' && (
          <div className="columns">
            <SelectField
              label="Optimization level"
              options={LEVELS}
              {...bound('optLevel')}
              help="The level that you will build at: -Oz or -Os for size."
            />
            <TextField
              mono
              label="Extra flags"
              {...bound('extraFlags')}
              help="Given to clang for every source, such as --target or --sysroot."
            />
          </div>
        )}
      </Panel>
      <Panel title="To">
        <PathField
          label="New corpus folder"
          {...bound('out')}
          help="A new or empty folder. Left blank, the corpus goes into Whittle's data folder."
        />
      </Panel>
    </>
  );
}
