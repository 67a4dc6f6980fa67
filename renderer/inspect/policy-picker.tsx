import type { ReactNode } from 'react';
import type { ListedPolicy } from '../../shared/policy-listing';
import type { RunSummary } from '../../shared/run-summary';
import { useCall } from '../api';
import type { PolicyChoice } from '../app/navigation';
import { SelectField } from '../ui/fields';

export function folderOf({ source, step }: PolicyChoice, runs: readonly RunSummary[]): string {
  const run = runs.find(({ id }) => id === source);
  return run ? `${run.root}/checkpoints/${step ?? run.status.bestStep}` : source;
}

interface PolicyPickerProps {
  side: string;
  runs: readonly RunSummary[];
  policies: readonly ListedPolicy[];
  value: PolicyChoice;
  onChange: (choice: PolicyChoice) => void;
}

export function PolicyPicker({
  side,
  runs,
  policies,
  value: { source, step },
  onChange,
}: PolicyPickerProps): ReactNode {
  const run = runs.find(({ id }) => id === source);
  const checkpoints = useCall('runs.detail', run ? { id: run.id } : null).data?.checkpoints ?? [];
  const sources = [
    ...runs.map(({ id, name }) => ({ value: id, label: name })),
    ...policies.map(({ path, name, origin }) => ({ value: path, label: `${name} (${origin})` })),
  ];
  const steps = [
    { value: '', label: `Best (step ${run?.status.bestStep})` },
    ...checkpoints.map((checkpoint) => ({ value: String(checkpoint.step), label: `Step ${checkpoint.step}` })),
  ];
  return (
    <div className="inspect-picker">
      <SelectField
        label={`Policy ${side}`}
        options={sources}
        value={source}
        onChange={(next) => onChange({ source: next })}
      />
      {run && (
        <SelectField
          label={`Checkpoint of ${side}`}
          options={steps}
          value={String(step ?? '')}
          onChange={(next) => onChange({ source, step: next === '' ? undefined : Number(next) })}
        />
      )}
    </div>
  );
}
