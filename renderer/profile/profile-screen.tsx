import { ArrowLeft, CircleDot, Flame, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeProfile, type ProfileReport } from '../../shared/profile';
import { PROGRAM_PLACEHOLDER } from '../../shared/recipe-words';
import { useCall } from '../api';
import { navigate } from '../app/navigation';
import { freeName } from '../experiment/run-name';
import { useRuns } from '../runs/run-listing';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/command';
import { fieldsOf, SelectField, TextField } from '../ui/fields';
import { folderName } from '../ui/format';
import { ErrorNotice, Notice, Warnings } from '../ui/notice';
import { Panel } from '../ui/panel';
import { PathField } from '../ui/path-field';
import { TaskFooter } from '../ui/progress';
import { Screen } from '../ui/screen';
import { ProfiledFunctions } from './hot-functions';
import { type ProfileForm, useProfileForm, useProfileTraining, useProfiling } from './profile-store';

const HEADING = {
  title: 'Profile',
  subtitle: 'Find where a program spends its instructions, and train register allocation there.',
};

const change = (fields: Partial<ProfileForm>): void => void useProfileForm.setState(fields);

export function ProfileScreen(): ReactNode {
  const { running, progress, error, start, cancel } = useProfiling();
  const form = useProfileForm();
  const recent = useCall('corpus.recent', undefined).data?.filter(({ present }) => present) ?? [];
  const corpus = form.corpus.trim();
  const listed = useCall('corpus.programs', corpus && !form.report ? { path: corpus } : null).data;
  if (form.report) return <Report report={form.report} />;

  const programs = corpus ? (listed?.programs.filter(({ kind }) => kind === 'executable') ?? []) : [];
  const program = (programs.find(({ name }) => name === form.program) ?? programs.at(0))?.name ?? '';
  const bound = fieldsOf(form, change);
  const [failure, ...log] = error?.split('\n') ?? [];
  const footer = (
    <TaskFooter running={running} progress={progress} onCancel={cancel}>
      <Button variant="primary" icon={Flame} disabled={!corpus} onClick={() => void start({ ...form, program })}>
        Profile
      </Button>
    </TaskFooter>
  );
  const record = (
    <Button size="small" icon={CircleDot} onClick={() => navigate({ screen: 'record' })}>
      Record a build
    </Button>
  );
  return (
    <Screen {...HEADING} footer={footer}>
      <ErrorNotice error={failure} />
      {log.length > 0 && <CodeBlock label="what it printed" text={log.join('\n')} />}
      <Panel title="Program" actions={record}>
        <PathField
          label="Recorded build"
          {...bound('corpus')}
          help='Record it at -O2 and without LTO: turn "Build at -Oz" off, and give your own flags.'
        />
        <div className="columns">
          <SelectField
            label="Recent"
            options={[
              { value: '', label: 'Choose a corpus' },
              ...recent.map(({ root }) => ({ value: root, label: root })),
            ]}
            value={recent.some(({ root }) => root === corpus) ? corpus : ''}
            onChange={(root) => change({ corpus: root })}
          />
          <SelectField
            label="Executable"
            disabled={programs.length === 0}
            options={
              programs.length > 0
                ? programs.map(({ name }) => ({ value: name, label: name }))
                : [{ value: '', label: 'None recorded' }]
            }
            value={program}
            onChange={bound('program').onChange}
          />
        </div>
      </Panel>
      <Panel
        title="Workload"
        help="A second or so of typical work. It must exit with 0, and print the same in every run."
      >
        <TextField
          mono
          label="Arguments"
          {...bound('workload')}
          help={`The program's arguments, or a whole command that names it as ${PROGRAM_PLACEHOLDER}. No shell runs this line.`}
        />
        <PathField label="Working folder" {...bound('directory')} help="Left blank, your home folder." />
        <PathField
          kind="file"
          label="Existing profile"
          {...bound('profdata')}
          help="A .profdata to use in place of a new one. A workload is then optional, and checks and counts each build."
        />
      </Panel>
    </Screen>
  );
}

function Report({ report }: { report: ProfileReport }): ReactNode {
  const { running, error, start } = useProfileTraining();
  const text = useProfileForm((form) => form.minutes);
  const taken = useRuns().map(({ name }) => name);
  const minutes = Number(text);
  const isValid = minutes > 0 && Number.isFinite(minutes);
  const name = freeName([report.program ?? folderName(report.root)], 'registers', taken).trim();
  const footer = (
    <>
      <Button icon={ArrowLeft} onClick={() => change({ report: undefined })}>
        Profile again
      </Button>
      <span className="spacer" />
      <span className="bad">{!isValid && 'Enter a number above 0.'}</span>
      <TextField inline label="Minutes" value={text} onChange={(next) => change({ minutes: next })} />
      <Button
        autoFocus
        variant="primary"
        icon={Play}
        disabled={!isValid || running}
        onClick={() => void start({ name, root: report.root, minutes })}
      >
        Train
      </Button>
    </>
  );
  return (
    <Screen {...HEADING} footer={footer}>
      <ErrorNotice error={error} />
      <Notice tone="success" title={describeProfile(report)}>
        <span className="mono">{report.root}</span>
      </Notice>
      <Warnings texts={report.warnings} />
      <ProfiledFunctions profile={report} />
    </Screen>
  );
}
