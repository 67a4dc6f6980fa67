import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { costOf, type ProblemName } from '../../shared/problems/registry';
import { FOLDER_PLACEHOLDER } from '../../shared/reward-command';
import { useTask } from '../api';
import { useSelection } from '../corpus/selection-store';
import { Button } from '../ui/button';
import { Radios } from '../ui/choices';
import { type FieldProps, TextField } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { PathField } from '../ui/path-field';
import { TaskProgress } from '../ui/progress';
import { setText, useDraft } from './draft-store';
import { withReward } from './presets';
import { REWARD_FIELDS, type RewardField, type RewardKind, rewardKindIn } from './reward-settings';
import { type ParsedSettings, problemIn } from './settings';

const KINDS: { value: RewardKind; label: string }[] = [
  { value: 'built-in', label: 'Built in' },
  { value: 'command', label: 'A command' },
  { value: 'traces', label: 'Trace model' },
];

function helpFor(kind: RewardKind, problem: ProblemName): string {
  if (kind === 'command')
    return 'Whittle compiles the whole subset into a folder, and your command prints what it costs.';
  if (kind === 'traces')
    return "Calls LLVM's basic_block_trace_model on the whole subset, once a trace. Each trace has its own baseline.";
  const { saved, caveat = '' } = costOf({ problem });
  return `${saved} over LLVM's heuristic. ${caveat}`;
}

export function RewardPanel({ parsed }: { parsed: ParsedSettings }): ReactNode {
  const texts = useDraft((draft) => draft.texts);
  const kind = rewardKindIn(texts);
  const field = (key: RewardField, help: string): FieldProps & { value: string; onChange: (text: string) => void } => ({
    label: REWARD_FIELDS[key],
    help,
    error: parsed.errors[key],
    value: texts[key] ?? '',
    onChange: (text) => setText(key, text),
  });
  const commandHelp =
    kind === 'traces'
      ? 'The program. Whittle adds its flags.'
      : `No shell runs it. ${FOLDER_PLACEHOLDER} stands for the folder, which otherwise comes last. Lines that are numbers are added up.`;
  return (
    <Panel
      title="Reward"
      help={helpFor(kind, problemIn(texts))}
      actions={
        <Radios
          label="Reward"
          options={KINDS}
          value={kind}
          onChange={(next) => useDraft.setState({ texts: withReward(texts, next) })}
        />
      }
    >
      {kind !== 'built-in' && (
        <div className="stack">
          <TextField mono {...field('reward.command', commandHelp)} />
          {kind === 'traces' && (
            <TextField mono multiline {...field('reward.traces', 'A trace and its function index on each line.')} />
          )}
          <div className="form-grid experiment-fields">
            <PathField
              className="experiment-path"
              kind="folder"
              {...field('reward.directory', 'Your home folder when empty.')}
            />
            <TextField placeholder="600" {...field('reward.timeoutSeconds', 'A longer call voids that evaluation.')} />
            <TextField
              placeholder="1"
              {...field('reward.parallel', 'Leave it at 1 for a command that measures time.')}
            />
          </div>
          <CommandTrial settings={parsed.settings} />
        </div>
      )}
    </Panel>
  );
}

function CommandTrial({ settings }: Pick<ParsedSettings, 'settings'>): ReactNode {
  const corpora = useSelection((selection) => selection.choices);
  const trial = useTask('runs.tryCommand');
  const tryOnce = (): void => void (settings && trial.start({ ...settings, corpora }));
  return (
    <>
      <div className="row">
        <Button icon={FlaskConical} disabled={!settings || corpora.length === 0 || trial.running} onClick={tryOnce}>
          Try the command
        </Button>
        {trial.running ? (
          <TaskProgress progress={trial.progress} onCancel={trial.cancel} />
        ) : (
          <span className="muted small">
            {corpora.length > 0 ? 'Runs it once, on the subset as plain clang compiles it.' : 'Add a corpus first.'}
          </span>
        )}
      </div>
      <ErrorNotice error={trial.error} />
      {trial.data && (
        <Notice tone="success" title="The command works">
          LLVM&apos;s own code costs {trial.data.join(', ')}.
        </Notice>
      )}
    </>
  );
}
