import type { ReactNode } from 'react';
import { TextField } from '../ui/fields';
import type { RulesText } from './flag-rules-text';

const FIELDS: { rule: keyof RulesText; label: string; help: string; placeholder: string }[] = [
  {
    rule: 'add',
    label: 'Add',
    help: 'These go at the end of each clang -cc1 command.',
    placeholder: '-ffunction-sections',
  },
  {
    rule: 'delete',
    label: 'Delete',
    help: 'Each flag that starts so goes, with its value.',
    placeholder: '-debug-info-kind',
  },
  {
    rule: 'replace',
    label: 'Replace',
    help: 'A new value for a flag that every module has.',
    placeholder: '-target-cpu=znver3',
  },
];

export function FlagRulesFields({
  text,
  onChange,
}: {
  text: RulesText;
  onChange: (text: RulesText) => void;
}): ReactNode {
  return (
    <div className="columns">
      {FIELDS.map(({ rule, ...field }) => (
        <TextField
          key={rule}
          {...field}
          mono
          multiline
          value={text[rule]}
          onChange={(next) => onChange({ ...text, [rule]: next })}
        />
      ))}
    </div>
  );
}
