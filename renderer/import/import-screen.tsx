import { FolderInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { type ExtractionReport, NOT_OPTIMIZING } from '../../shared/corpus';
import '../corpus/corpus.css';
import { ProblemTable, WarningList } from '../corpus/findings';
import { NewCorpusFooter } from '../corpus/new-corpus-footer';
import { Button } from '../ui/button';
import { plural } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { TaskFooter } from '../ui/progress';
import { Screen } from '../ui/screen';
import { ImportForm } from './import-form';
import { importForSize, useImportForm, useImporting } from './import-store';

const HEADING = { title: 'Import', subtitle: 'Make a corpus from your own build.' };

export function ImportScreen(): ReactNode {
  const { data: report, running, progress, error, start, cancel } = useImporting();
  const hasInput = useImportForm(({ inputs }) => inputs.some((input) => input.trim() !== ''));
  if (report) return <Report report={report} />;

  const footer = (
    <TaskFooter running={running} progress={progress} onCancel={cancel}>
      <Button
        variant="primary"
        icon={FolderInput}
        disabled={!hasInput}
        onClick={() => void start(useImportForm.getState())}
      >
        Make corpus
      </Button>
    </TaskFooter>
  );
  return (
    <Screen {...HEADING} footer={footer}>
      <ErrorNotice error={error} />
      <ImportForm />
    </Screen>
  );
}

function Report({ report: { root, modules, skipped, warnings } }: { report: ExtractionReport }): ReactNode {
  const hasSources = useImportForm(({ kind }) => kind === 'commands');
  const footer = <NewCorpusFooter root={root} backLabel="Import another" onBack={useImporting.getState().reset} />;
  return (
    <Screen {...HEADING} footer={footer}>
      <Notice tone="success" title={`Made a corpus of ${plural(modules, 'module')}`}>
        <span className="mono">{root}</span>
      </Notice>
      {hasSources && warnings.some(({ message }) => message === NOT_OPTIMIZING) && (
        <Notice
          tone="warning"
          title="This build does not optimize"
          actions={
            <Button variant="primary" size="small" onClick={importForSize}>
              Import at -Oz
            </Button>
          }
        >
          A policy cannot learn from it as it is. Whittle can compile its sources at -Oz, into a new corpus.
        </Notice>
      )}
      <WarningList warnings={warnings} />
      {skipped.length > 0 && (
        <Panel flush title={`${plural(skipped.length, 'file')} skipped`}>
          <ProblemTable label="Skipped files" problems={skipped} />
        </Panel>
      )}
    </Screen>
  );
}
