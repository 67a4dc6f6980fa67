import { ChartLine, ListChecks } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { NewExperimentButton } from '../app/link';
import { navigate, type RouteTo } from '../app/navigation';
import { useOwnZoom } from '../charts/chart-view';
import { useRuns, useRunsLoaded } from '../runs/run-listing';
import { Button } from '../ui/button';
import { EmptyState, Loading } from '../ui/empty-state';
import { Screen } from '../ui/screen';
import { Tabs } from '../ui/tabs';
import { useStable } from '../ui/use-stable';
import { useComparison } from './compare-store';
import './compare.css';
import { DiffTab } from './diff-tab';
import { entriesOf } from './overlay';
import { OverlayTab } from './overlay-tab';
import { ReportTab } from './report-tab';
import { RunChips } from './run-chips';
import { RunPicker } from './run-picker';

const NEWEST_BY_DEFAULT = 6;

type CompareRoute = RouteTo<'compare'>;

function change(route: CompareRoute, part: Partial<CompareRoute>): void {
  navigate({ ...route, ...part }, { replace: true });
}

function Comparison({ runs, route }: { runs: RunSummary[]; route: CompareRoute }): ReactNode {
  const groupSeeds = useComparison((state) => state.groupSeeds);
  const entries = useStable(entriesOf(runs, groupSeeds));
  useOwnZoom();
  return (
    <>
      <RunChips
        entries={entries}
        onRemove={(removed) =>
          change(route, { runIds: runs.map((run) => run.id).filter((id) => !removed.includes(id)) })
        }
      />
      <Tabs
        label="Comparison"
        pinned
        value={route.tab ?? 'curves'}
        onChange={(tab) => change(route, { tab })}
        tabs={[
          { value: 'curves', label: 'Curves', content: <OverlayTab runs={runs} entries={entries} /> },
          { value: 'table', label: 'Table', content: <ReportTab runs={runs} /> },
          { value: 'config', label: 'Config diff', content: <DiffTab runs={runs} /> },
        ]}
      />
    </>
  );
}

/** Without `runIds`, shows the runs that were last compared, or else the newest. */
export function CompareScreen({ route }: { route: CompareRoute }): ReactNode {
  const { runIds } = route;
  const all = useRuns();
  const loaded = useRunsLoaded();
  const remembered = useComparison((state) => state.runIds);
  const [picking, setPicking] = useState(false);
  useEffect(() => {
    if (runIds) useComparison.setState({ runIds });
  }, [runIds]);
  const wanted = new Set(runIds ?? remembered);
  const found = all.filter((run) => wanted.has(run.id));
  // Oldest first, so that a group keeps its first run's colour as seeds are added.
  const runs = (runIds || found.length > 0 ? found : all.slice(0, NEWEST_BY_DEFAULT)).reverse();
  const next =
    all.length > 0 ? (
      <Button icon={ListChecks} onClick={() => setPicking(true)}>
        Choose runs
      </Button>
    ) : (
      <NewExperimentButton />
    );
  const empty = (
    <EmptyState icon={ChartLine} title="No runs to compare" actions={next}>
      Their curves will share one zoom and cursor.
    </EmptyState>
  );
  return (
    <Screen
      title="Compare runs"
      subtitle="Overlay or tabulate any runs, and see what sets them apart."
      actions={runs.length > 0 && next}
    >
      {runs.length > 0 && <Comparison runs={runs} route={route} />}
      {runs.length === 0 && (loaded ? empty : <Loading />)}
      {picking && (
        <RunPicker
          chosen={runs.map((run) => run.id)}
          onChoose={(chosen) => change(route, { runIds: chosen })}
          onClose={() => setPicking(false)}
        />
      )}
    </Screen>
  );
}
