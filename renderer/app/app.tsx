import { useQuery } from '@tanstack/react-query';
import { createElement, type ReactNode, useEffect, useRef } from 'react';
import { call, LOST, subscribe, takeCutShort, useIsLost } from '../api';
import { CompareScreen } from '../compare/compare-screen';
import { ConsentDialog } from '../consent/consent-dialog';
import { CorpusScreen } from '../corpus/corpus-screen';
import { DoctorScreen } from '../doctor/doctor-screen';
import { ToolchainNotice } from '../doctor/toolchain-notice';
import { fillCatalogues } from '../experiment/catalogue';
import { ExperimentScreen } from '../experiment/experiment-screen';
import { ImportScreen } from '../import/import-screen';
import { PolicyDiffScreen } from '../inspect/policy-diff-screen';
import { PoliciesScreen } from '../policies/policies-screen';
import { ProfileScreen } from '../profile/profile-screen';
import { RecordScreen } from '../record/record-screen';
import { RunScreen } from '../run/run-screen';
import { RunsScreen } from '../runs/runs-screen';
import { SearchScreen } from '../search/search-screen';
import { ErrorNotice } from '../ui/notice';
import { toast, toastError, Toasts } from '../ui/toast';
import './app.css';
import { HomeScreen } from './home-screen';
import { navigate, type Route, useRoute } from './navigation';
import { ScreenBoundary } from './screen-boundary';
import { Sidebar } from './sidebar';

const PLAIN_SCREENS = {
  home: HomeScreen,
  search: SearchScreen,
  corpus: CorpusScreen,
  record: RecordScreen,
  profile: ProfileScreen,
  import: ImportScreen,
  experiment: ExperimentScreen,
  runs: RunsScreen,
  policies: PoliciesScreen,
  doctor: DoctorScreen,
};

function screenOf(route: Route): ReactNode {
  if (route.screen === 'run') return <RunScreen route={route} />;
  if (route.screen === 'compare') return <CompareScreen route={route} />;
  if (route.screen === 'policy-diff') return <PolicyDiffScreen route={route} />;
  return createElement(PLAIN_SCREENS[route.screen]);
}

export function App(): ReactNode {
  const route = useRoute();
  const isLost = useIsLost();
  const learners = useQuery({
    queryKey: ['learners'],
    queryFn: () =>
      call('runs.learners', undefined)
        .then(fillCatalogues)
        .then(() => true),
    staleTime: Infinity,
  });
  useEffect(() => subscribe('system.notification', ({ title, body }) => toast(`${title}\n${body}`)), []);
  useEffect(() => {
    for (const activity of takeCutShort())
      toastError(`The reload cancelled a task, which was at “${activity}”. Start it again. Runs are not affected.`);
  }, []);
  const main = useRef<HTMLElement>(null);
  const place = route.screen === 'run' ? route.runId : route.screen;
  // The keyboard goes on from the new screen, unless that has placed the focus itself.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [place]);
  return (
    <div className="app">
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        {isLost && <ErrorNotice error={`${LOST} What you see here is out of date.`} />}
        {route.screen !== 'doctor' && <ToolchainNotice onOpen={() => navigate({ screen: 'doctor' })} />}
        <ErrorNotice error={learners.error?.message} />
        {learners.isSuccess && <ScreenBoundary key={place}>{screenOf(route)}</ScreenBoundary>}
      </main>
      <ConsentDialog />
      <Toasts />
    </div>
  );
}
