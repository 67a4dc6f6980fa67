import { FolderInput } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ExtractionReport } from '../../shared/corpus';
import '../corpus/corpus.css';
import { ProblemTable, WarningList } from '../corpus/findings';
import { NewCorpusFooter } from '../corpus/new-corpus-footer';
import { Button } from '../ui/button';
import { plural } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { TaskProgress } from '../ui/progress';
import { Screen } from '../ui/screen';
import { ImportForm } from './import-form';
import { useImportForm, useImporting } from './import-store';

const HEADING = { title: 'Import', subtitle: 'Make a corpus from your own build.' };

export function ImportScreen(): ReactNode {
  const { data: report, running, progress, error, start, cancel } = useImporting();
  const hasInput = useImportForm(({ inputs }) => inputs.some((input) => input.trim() !== ''));
  if (report) return <Report report={report} />;

  const footer = running ? (
    <div className="spacer">
      <TaskProgress progress={progress} onCancel={cancel} />
    </div>
  ) : (
    <>
      <span className="spacer" />
      <Button
        variant="primary"
        icon={FolderInput}
        disabled={!hasInput}
        onClick={() => void start(useImportForm.getState())}
      >
        Make corpus
      </Button>
    </>
  );
  return (
    <Screen {...HEADING} footer={footer}>
      <ErrorNotice error={error} />
      <ImportForm />
    </Screen>
  );
}

function Report({ report: { root, modules, skipped, warnings } }: { report: ExtractionReport }): ReactNode {
  const footer = <NewCorpusFooter root={root} backLabel="Import another" onBack={useImporting.getState().reset} />;
  return (
    <Screen {...HEADING} footer={footer}>
      <Notice tone="success" title={`Made a corpus of ${plural(modules, 'module')}`}>
        <span className="mono">{root}</span>
      </Notice>
      <WarningList warnings={warnings} />
      {skipped.length > 0 && (
        <Panel flush title={`${plural(skipped.length, 'file')} skipped`}>
          <ProblemTable label="Skipped files" problems={skipped} />
        </Panel>
      )}
    </Screen>
  );
}
