import { RadioGroup } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { decidingMetric } from '../../shared/measure';
import { RUN_COLOURS, runLabelsSchema, type RunSummary } from '../../shared/run-summary';
import { shellQuote } from '../../shared/shell-quote';
import { call, useCall } from '../api';
import { isSearch } from '../experiment/catalogue';
import { Command } from '../ui/command';
import { Dialog } from '../ui/dialog';
import { SelectField, TextField } from '../ui/fields';
import { formatReward } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { toastError } from '../ui/toast';
import { cloneRun } from './run-actions';
import './runs.css';
import { useRunMetrics } from './use-run-metrics';

interface RunDialogProps {
  run: RunSummary;
  onClose: () => void;
}

export function LabelsDialog({ run, onClose }: RunDialogProps): ReactNode {
  const [name, setName] = useState(run.name);
  const [notes, setNotes] = useState(run.notes);
  const [colour, setColour] = useState(run.colour);
  const save = (): unknown => call('runs.label', { id: run.id, name, notes, colour }).then(onClose, toastError);
  const { shape } = runLabelsSchema;
  const nameError = shape.name.safeParse(name).error && `Enter a name of 1 to ${shape.name.maxLength} characters.`;
  const notesError = shape.notes.safeParse(notes).error && `Keep the notes to ${shape.notes.maxLength} characters.`;
  return (
    <Dialog
      title="Name, notes and colour"
      description="They are kept in the run's folder, and change none of its results."
      onClose={onClose}
      submit={{ label: 'Save', disabled: Boolean(nameError ?? notesError), run: save }}
    >
      <TextField label="Name" value={name} onChange={setName} error={nameError} />
      <TextField label="Notes" multiline value={notes} onChange={setNotes} error={notesError} />
      <div className="row">
        <RadioGroup.Root className="runs-colours row" aria-label="Colour" value={colour} onValueChange={setColour}>
          {Object.entries(RUN_COLOURS).map(([title, value]) => (
            <RadioGroup.Item key={value} value={value} aria-label={title} title={title} style={{ background: value }} />
          ))}
        </RadioGroup.Root>
        <label className="row muted">
          Other
          <input
            className="runs-other-colour"
            type="color"
            value={colour}
            onChange={(event) => setColour(event.target.value)}
          />
        </label>
      </div>
    </Dialog>
  );
}

export function ForkDialog({ run, onClose }: RunDialogProps): ReactNode {
  const { data, error } = useCall('runs.detail', { id: run.id });
  const judge = decidingMetric(run.settings, run.chosenOn);
  const metrics = useRunMetrics([run.id], [judge]).columns[run.id];
  const [chosen, setChosen] = useState(String(run.status.bestStep));
  const checkpoints = data?.checkpoints.toReversed() ?? [];
  const checkpoint = checkpoints.find(({ step }) => String(step) === chosen) ?? checkpoints.at(0);
  const options = checkpoints.map(({ step }) => {
    const reward = metrics?.[judge][step] ?? NaN;
    const notes = [
      step === 0 && 'start',
      step === run.status.bestStep && 'best',
      !Number.isNaN(reward) && formatReward(reward),
    ];
    return { value: String(step), label: [`Step ${step}`, ...notes].filter(Boolean).join(' · ') };
  });
  return (
    <Dialog
      title={`Fork ${run.name}`}
      description="A new run goes on from a copy of the checkpoint. You can change its settings next."
      onClose={onClose}
      submit={{ label: 'Fork', disabled: !checkpoint, run: () => cloneRun(run, checkpoint).catch(toastError) }}
    >
      <ErrorNotice error={error} />
      <SelectField label="Checkpoint" options={options} value={String(checkpoint?.step)} onChange={setChosen} />
    </Dialog>
  );
}

export function CommandDialog({ run, onClose }: RunDialogProps): ReactNode {
  const { data, error } = useCall('runs.detail', { id: run.id });
  return (
    <Dialog
      wide
      title={`Reproduce ${run.name}`}
      description={`With the same compiler, this ${isSearch(run.settings) ? 'finds the same plan' : 'trains the same policy'}.`}
      onClose={onClose}
    >
      <ErrorNotice error={error} />
      {data && <Command label="Command that reproduces the run" text={data.command} />}
      <p className="muted">To see the run in TensorBoard:</p>
      <Command label="TensorBoard command" text={shellQuote(['tensorboard', '--logdir', run.root])} />
    </Dialog>
  );
}
