import { useQuery } from '@tanstack/react-query';
import { FlaskConical, FolderOpen, PackageOpen, Trash2 } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { HOLD_OUTS } from '../../shared/hold-out';
import type { RunSummary } from '../../shared/run-summary';
import { call } from '../api';
import { NewRunButtons } from '../app/link';
import { navigate } from '../app/navigation';
import { Button } from '../ui/button';
import { DataTable } from '../ui/data-table';
import { EmptyState, Loading } from '../ui/empty-state';
import { FolderDialog } from '../ui/folder-dialog';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Screen } from '../ui/screen';
import { useByWindowWidth } from '../ui/window-width';
import { UnbundleDialog } from './bundle-dialogs';
import { DamagedRuns } from './damaged-runs';
import { MEDIUM_COLUMNS, NARROW_COLUMNS, NARROWEST_COLUMNS, PROJECT_COLUMN, WIDE_COLUMNS } from './run-columns';
import { NO_RUNS, runsQuery } from './run-listing';
import { RunsToolbar } from './runs-toolbar';
import './runs.css';
import { SweepLines } from './sweep-lines';
import { TrashDialog } from './trash-dialog';

const runKey = (run: RunSummary): string => run.id;

function columnsThatFit(width: number): typeof NARROW_COLUMNS {
  if (width >= 1640) return WIDE_COLUMNS;
  if (width >= 1380) return MEDIUM_COLUMNS;
  return width >= 1100 ? NARROW_COLUMNS : NARROWEST_COLUMNS;
}

/** Where room is short, a test project's column takes the place of the last figure. */
function withProjects(columns: typeof NARROW_COLUMNS): typeof NARROW_COLUMNS {
  return columns === WIDE_COLUMNS ? columns.toSpliced(-2, 0, PROJECT_COLUMN) : columns.with(-2, PROJECT_COLUMN);
}

export function RunsScreen(): ReactNode {
  const { data: { runs, damaged } = NO_RUNS, isFetched: loaded, error, refetch } = useQuery(runsQuery);
  const [dialog, setDialog] = useState<'open' | 'bundle' | 'trash'>();

  return (
    <Screen
      title="Runs"
      subtitle="Saved over LLVM's heuristic."
      actions={
        <>
          <Button icon={Trash2} onClick={() => setDialog('trash')}>
            Trash
          </Button>
          <Button icon={FolderOpen} onClick={() => setDialog('open')}>
            Open a run folder
          </Button>
          <Button icon={PackageOpen} onClick={() => setDialog('bundle')}>
            Open a bundle
          </Button>
          {runs.length > 0 && <NewRunButtons />}
        </>
      }
    >
      <ErrorNotice error={error} onRetry={refetch} />
      <SweepLines runs={runs} />
      {!loaded && <Loading />}
      {loaded && runs.length === 0 && (
        <EmptyState icon={FlaskConical} title="No runs yet" actions={<NewRunButtons />}>
          A run searches a recorded build, or trains a policy on a corpus. The first one needs no settings. Runs from
          the command line appear here too.
        </EmptyState>
      )}
      {runs.length > 0 && <RunsTable runs={runs} />}
      <DamagedRuns damaged={damaged} />
      {dialog === 'open' && (
        <FolderDialog
          title="Open a run folder"
          description="A run from another machine or data folder joins the list, and stays where it is."
          label="Run folder"
          help="The folder that holds config.json."
          verb="Open"
          onChoose={async (path) => navigate({ screen: 'run', runId: await call('runs.add', { path }) })}
          onClose={() => setDialog(undefined)}
        />
      )}
      {dialog === 'bundle' && <UnbundleDialog onClose={() => setDialog(undefined)} />}
      {dialog === 'trash' && <TrashDialog onClose={() => setDialog(undefined)} />}
    </Screen>
  );
}

function RunsTable({ runs }: { runs: RunSummary[] }): ReactNode {
  const fitting = useByWindowWidth(columnsThatFit);
  const hasProjects = runs.some(({ projects }) => projects);
  const columns = useMemo(() => (hasProjects ? withProjects(fitting) : fitting), [fitting, hasProjects]);
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const ticked = runs.filter((run) => selected.has(run.id));
  const toolbar = (shown: readonly RunSummary[]): ReactNode => <RunsToolbar shown={shown} ticked={ticked} />;
  return (
    <>
      <Panel flush grow className="runs-table">
        <DataTable
          label="Runs"
          rows={runs}
          columns={columns}
          rowKey={runKey}
          rowName={(run) => run.name}
          filterable
          toolbar={toolbar}
          selected={selected}
          onSelectedChange={setSelected}
          onOpen={(run) => navigate({ screen: 'run', runId: run.id })}
        />
      </Panel>
      <p className="muted small">
        {fitting === NARROWEST_COLUMNS ? 'Best is' : 'Best and Last are'} on {HOLD_OUTS.validation}
        {fitting.length > NARROW_COLUMNS.length && `, and Test is on ${HOLD_OUTS.test}`}.
      </p>
      {runs.some((run) => run.chosenOn === 'train') && (
        <p className="muted small">* Measured on training data: the run has no validation modules.</p>
      )}
      {runs.some(({ best }) => best?.byPrograms) && (
        <p className="muted small">§ No estimate: the real links of the programs that the run was tuned on.</p>
      )}
      {runs.some(({ best }) => best && best.linked === undefined) && (
        <p className="muted small">
          † Not bytes: the problem's own cost, which is a proxy, or the cost that the run's reward command gives.
        </p>
      )}
      {runs.some(({ best, latest, test, projects }) => best?.gaps ?? latest?.gaps ?? test?.gaps ?? projects?.gaps) && (
        <p className="muted small">
          ‡ The total lacks modules that failed or could not be measured. Point at the mark to see how many.
        </p>
      )}
    </>
  );
}
