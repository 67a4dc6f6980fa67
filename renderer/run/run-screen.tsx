import { useQuery } from '@tanstack/react-query';
import { List } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ModuleKey } from '../../shared/inspection';
import type { RunSummary } from '../../shared/run-summary';
import { navigate, type PlanPlace, type Route, type RunTab } from '../app/navigation';
import { useOwnZoom } from '../charts/chart-view';
import { Swatch } from '../charts/swatch';
import { isSearch } from '../experiment/catalogue';
import { ExplainTab } from '../inspect/explain-tab';
import { ModulesTab } from '../inspect/modules-tab';
import { ExportTab } from '../policies/export-tab';
import { RunsControls } from '../runs/run-controls';
import { NO_RUNS, runsQuery } from '../runs/run-listing';
import { RunMenu } from '../runs/run-menu';
import { RunStateBadge } from '../runs/run-state-badge';
import { useLiveCall } from '../runs/use-live-call';
import { FunctionsTab } from '../search/functions-tab';
import { SizeTab } from '../search/size-tab';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { EmptyState, Loading } from '../ui/empty-state';
import { folderName, formatCount, formatDuration, plural } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { Screen } from '../ui/screen';
import { type Tab, Tabs } from '../ui/tabs';
import { WorkersTab } from '../workers/workers-tab';
import { ConfigTab } from './config-tab';
import { CurvesTab } from './curves-tab';
import { FailuresTab } from './failures-tab';
import { MissingCorpus } from './missing-corpus';
import { RunProgress } from './run-progress';
import './run.css';

type RunRoute = Extract<Route, { screen: 'run' }>;

function subtitleOf({ settings, corpora, status }: RunSummary): string {
  const names = corpora.map(
    ({ path, subsetSize }) => folderName(path) + (subsetSize ? ` (${plural(subsetSize, 'module')})` : ''),
  );
  const how = isSearch(settings)
    ? [`${settings.learner} on ${settings.programs?.join(', ') ?? 'the programs'} of ${names[0]}`]
    : [`${settings.problem} by ${settings.learner} on ${names.join(', ')}`, `${settings.sampler} sampler`];
  const parts = [...how, `seed ${settings.seed}`];
  const cost = `${plural(status.step, 'step')} and ${plural(status.compiles, 'compile')} in ${formatDuration(status.seconds)}`;
  return [...parts, ...(status.state === 'finished' && status.step >= 0 ? [cost] : [])].join(' · ');
}

function OpenRun({ run, route }: { run: RunSummary; route: RunRoute }): ReactNode {
  const { data: detail, error, reload } = useLiveCall('runs.detail', { id: run.id }, run);
  useOwnZoom();
  const change = (changes: Partial<RunRoute>): void => navigate({ ...route, ...changes }, { replace: true });
  const choice = {
    step: route.step,
    onStep: (step?: number) => change({ step }),
    onOpen: (key?: ModuleKey) =>
      navigate({ ...route, tab: 'modules', module: key && { corpus: key.corpus, name: key.name } }),
  };
  const troubles = detail ? detail.failureCount + (detail.setup?.skipped.length ?? 0) : 0;
  const { redis } = run.settings;
  const openInPlan = (place: PlanPlace): void => navigate({ ...route, ...place, tab: 'modules' });
  const own: Tab<RunTab>[] = isSearch(run.settings)
    ? [
        { value: 'curves', label: 'Size', content: <SizeTab run={run} /> },
        // A click on any chart, or on another run in the sidebar, asks for the drill-down by this name.
        { value: 'modules', label: 'Functions', content: <FunctionsTab run={run} place={route} onOpen={openInPlan} /> },
      ]
    : [
        { value: 'curves', label: 'Curves', content: <CurvesTab run={run} detail={detail} /> },
        { value: 'modules', label: 'Modules', content: <ModulesTab run={run} module={route.module} {...choice} /> },
        { value: 'explain', label: 'Explain', content: <ExplainTab run={run} {...choice} /> },
      ];
  const tabs: Tab<RunTab>[] = [
    ...own,
    { value: 'export', label: 'Export', content: <ExportTab run={run} /> },
    ...(redis
      ? [{ value: 'workers' as const, label: 'Workers', content: <WorkersTab run={run} redis={redis} /> }]
      : []),
    {
      value: 'failures',
      label: 'Failures',
      badge: troubles > 0 && <Badge tone="warning">{formatCount(troubles)}</Badge>,
      content: detail && <FailuresTab detail={detail} />,
    },
    { value: 'config', label: 'Config', content: detail && <ConfigTab run={run} detail={detail} /> },
  ];
  const shown = tabs.find(({ value }) => value === route.tab)?.value ?? 'curves';
  return (
    <Screen
      title={
        <>
          <Swatch colour={run.colour} />
          <span className="truncate">{run.name}</span>
          <RunStateBadge run={run} />
        </>
      }
      subtitle={subtitleOf(run)}
      actions={
        <>
          <RunsControls runs={[run]} />
          <RunMenu run={run} />
        </>
      }
    >
      <RunProgress run={run} />
      <ErrorNotice error={error} />
      {detail?.missingCorpora.map((folder) => (
        <MissingCorpus key={folder} runId={run.id} folder={folder} onFound={reload} />
      ))}
      <Tabs label="Run" pinned tabs={tabs} value={shown} onChange={(tab) => change({ tab })} />
    </Screen>
  );
}

export function RunScreen({ route }: { route: RunRoute }): ReactNode {
  const { data: { runs, damaged } = NO_RUNS, isFetched: loaded } = useQuery(runsQuery);
  const run = runs.find(({ id }) => id === route.runId);
  const damage = damaged.find(({ id }) => id === route.runId)?.cause;
  if (run) return <OpenRun run={run} route={route} />;
  const back = <Button onClick={() => navigate({ screen: 'runs' })}>See all runs</Button>;
  return (
    <Screen title="Run">
      {loaded ? (
        <EmptyState icon={List} title="This run cannot be shown" actions={back}>
          {damage ?? 'It was deleted or moved.'}
        </EmptyState>
      ) : (
        <Loading />
      )}
    </Screen>
  );
}
