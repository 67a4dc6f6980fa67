import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CircleDot } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RecordReport } from '../../shared/record-recipes';
import { call } from '../api';
import { NewCorpusFooter } from '../corpus/new-corpus-footer';
import { ProgramsPanel } from '../programs/programs-panel';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/command';
import { plural } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { TaskFooter } from '../ui/progress';
import { Screen } from '../ui/screen';
import { RecordCommands, RecordFields } from './record-form';
import { requestOf, useRecordForm, useRecording } from './record-store';

const HEADING = { title: 'Record', subtitle: 'Build your project once, and keep its modules and its links.' };

export function RecordScreen(): ReactNode {
  const { data: report, running, progress, error, start, cancel } = useRecording();
  const form = useRecordForm();
  const hasFolder = form.folder.trim() !== '';
  const preview = useQuery({
    queryKey: ['corpus.recordRecipe', form],
    queryFn: () => call('corpus.recordRecipe', requestOf(form)),
    enabled: hasFolder,
    placeholderData: keepPreviousData,
  });
  const recipe = hasFolder && !preview.error ? preview.data : undefined;
  if (report) return <Report report={report} />;

  const [failure, ...log] = error?.split('\n') ?? [];
  const footer = (
    <TaskFooter running={running} progress={progress} onCancel={cancel}>
      <Button variant="primary" icon={CircleDot} disabled={!recipe} onClick={() => void start(form)}>
        Build and record
      </Button>
    </TaskFooter>
  );
  return (
    <Screen {...HEADING} footer={footer}>
      <ErrorNotice error={failure} />
      {log.length > 0 && <CodeBlock label="what the build printed" text={log.join('\n')} />}
      <RecordFields recipe={recipe} />
      {preview.error && <Notice tone="warning">{preview.error.message}</Notice>}
      {recipe && <RecordCommands recipe={recipe} />}
    </Screen>
  );
}

function Report({ report }: { report: RecordReport }): ReactNode {
  const { root, modules, programs, programProblems, notes } = report;
  const footer = (
    <NewCorpusFooter
      root={root}
      hasPrograms={programs.length > 0}
      backLabel="Record again"
      onBack={useRecording.getState().reset}
    />
  );
  return (
    <Screen {...HEADING} footer={footer}>
      <Notice tone="success" title={`Recorded ${plural(modules, 'module')} and ${plural(programs.length, 'program')}`}>
        <span className="mono">{root}</span>
      </Notice>
      {programs.length + programProblems.length === 0 && (
        <Notice tone="warning">
          No link was recorded, so sizes will be estimates. Build an executable or a shared library, and link it with
          $CC or $CXX.
        </Notice>
      )}
      <ProgramsPanel listing={report} />
      {notes.length > 0 && (
        <Panel title="Left out">
          <CodeBlock wrapped label="what was left out" text={notes.join('\n')} />
        </Panel>
      )}
    </Screen>
  );
}
