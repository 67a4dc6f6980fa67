import type { ReactNode } from 'react';
import { type Controlled, fieldsOf, TextField } from '../ui/fields';
import type { RulesText } from './flag-rules-text';

export function FlagRulesFields({ value, onChange }: Controlled<RulesText>): ReactNode {
  const bound = fieldsOf(value, (part) => onChange({ ...value, ...part }));
  const field = (rule: keyof RulesText, label: string, example: string, help: string): ReactNode => (
    <TextField
      mono
      multiline
      label={label}
      placeholder={`None. For example:\n${example}`}
      help={help}
      {...bound(rule)}
    />
  );
  return (
    <div className="columns">
      {field('add', 'Add', '-ffunction-sections', 'These go at the end of each clang -cc1 command.')}
      {field('delete', 'Delete', '-debug-info-kind', 'Each flag that starts so goes, with its value.')}
      {field('replace', 'Replace', '-target-cpu=znver3', 'A new value for a flag that every module has.')}
    </div>
  );
}
