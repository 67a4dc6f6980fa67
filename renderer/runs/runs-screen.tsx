import { ChartLine, Download, FlaskConical, FolderOpen, GitCompareArrows, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { navigate } from '../app/navigation';
import { Button } from '../ui/button';
import { DataTable } from '../ui/data-table';
import { EmptyState, Loading } from '../ui/empty-state';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { saveCsv } from '../ui/save-csv';
import { Screen } from '../ui/screen';
import { toastError } from '../ui/toast';
import { DamagedRuns } from './damaged-runs';
import { OpenRunDialog } from './open-run-dialog';
import { deleteRuns } from './run-actions';
import { CSV_COLUMNS, MEDIUM_COLUMNS, NARROW_COLUMNS, WIDE_COLUMNS } from './run-columns';
import { RunsControls } from './run-controls';
import { reloadRuns, useRunsStore } from './runs-store';
import './runs.css';
import { SweepLines } from './sweep-lines';

const runKey = (run: RunSummary): string => run.id;

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener);
  return () => removeEventListener('resize', listener);
}

function columnsThatFit(): typeof NARROW_COLUMNS {
  if (innerWidth >= 1640) return WIDE_COLUMNS;
  return innerWidth >= 1380 ? MEDIUM_COLUMNS : NARROW_COLUMNS;
}

export function RunsScreen(): ReactNode {
  const { runs, damaged, loaded, error } = useRunsStore();
  const [opening, setOpening] = useState(false);
  const newExperiment = (
    <Button variant="primary" icon={Plus} onClick={() => navigate({ screen: 'experiment' })}>New experiment</Button>
  );
  return (
    <Screen
      title="Runs" subtitle="Bytes saved over LLVM's heuristic. Runs started with whittle train appear here too."
      actions={<><Button icon={FolderOpen} onClick={() => setOpening(true)}>Open a run folder</Button>{runs.length > 0 && newExperiment}</>}
    >
      <ErrorNotice error={error} actions={<Button size="small" onClick={() => void reloadRuns()}>Try again</Button>} />
      <SweepLines runs={runs} />
      {!loaded && <Loading />}
      {loaded && runs.length === 0 && (
        <EmptyState icon={FlaskConical} title="No runs yet" actions={newExperiment}>
          A run trains a policy on a corpus. The first one needs no settings.
        </EmptyState>
      )}
      {runs.length > 0 && <RunsTable runs={runs} />}
      <DamagedRuns damaged={damaged} />
      {opening && <OpenRunDialog onClose={() => setOpening(false)} />}
    </Screen>
  );
}

function RunsTable({ runs }: { runs: RunSummary[] }): ReactNode {
  const columns = useSyncExternalStore(onResize, columnsThatFit);
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const ticked = runs.filter((run) => selected.has(run.id));
  const none = ticked.length === 0;
  const toolbar = (
    <>
      <Button
        size="small" icon={ChartLine} disabled={none} onClick={() => navigate({ screen: 'compare', runIds: ticked.map(runKey) })}
      >
        Compare{!none && ` ${ticked.length}`}
      </Button>
      <Button
        size="small" icon={GitCompareArrows} disabled={ticked.length !== 2}
        title="Compare two runs' best policies, module by module"
        onClick={() => navigate({ screen: 'policy-diff', runIds: ticked.map(runKey) })}
      >
        By module
      </Button>
      <Button size="small" icon={Trash2} disabled={none} onClick={() => void deleteRuns(ticked).catch(toastError)}>Delete</Button>
      <Button
        size="small" icon={Download} title="Save the ticked runs, or all, with every setting"
        onClick={() => saveCsv('runs', CSV_COLUMNS, none ? runs : ticked)}
      >
        CSV
      </Button>
      <RunsControls runs={ticked} size="small" />
    </>
  );
  return (
    <>
      <Panel flush grow className="runs-table">
        <DataTable
          label="Runs" rows={runs} columns={columns} rowKey={runKey} rowName={(run) => run.name} filterable toolbar={toolbar}
          selected={selected} onSelectedChange={setSelected} onOpen={(run) => navigate({ screen: 'run', runId: run.id })}
        />
      </Panel>
      {runs.some((run) => run.chosenOn === 'train') && (
        <p className="muted small">* Measured on training data: the run has no validation modules.</p>
      )}
      {runs.some(({ best }) => best && best.linked === undefined) && (
        <p className="muted small">
          † Not bytes: the spill cost, which is a proxy, or the cost that the run's reward command gives.
        </p>
      )}
    </>
  );
}
