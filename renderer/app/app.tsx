import './app.css';
import type { ReactNode } from 'react';
import { CorpusScreen } from '../corpus/corpus-screen';
import { DoctorScreen } from '../doctor/doctor-screen';
import { ExperimentScreen } from '../experiment/experiment-screen';
import { ImportScreen } from '../import/import-screen';
import { PolicyDiffScreen } from '../inspect/policy-diff-screen';
import { PoliciesScreen } from '../policies/policies-screen';
import { RunsScreen } from '../runs/runs-screen';
import { Toasts } from '../ui/toast';
import { type Route, useRoute } from './navigation';
import { ScreenBoundary } from './screen-boundary';
import { Sidebar } from './sidebar';

function screenOf(route: Route): ReactNode {
  switch (route.screen) {
    case 'corpus': return <CorpusScreen />;
    case 'import': return <ImportScreen />;
    case 'experiment': return <ExperimentScreen />;
    case 'runs': return <RunsScreen />;
    case 'policies': return <PoliciesScreen />;
    case 'policy-diff': return <PolicyDiffScreen runIds={route.runIds} />;
    case 'doctor': return <DoctorScreen />;
  }
}

export function App(): ReactNode {
  const route = useRoute();
  return (
    <div className="app">
      <Sidebar />
      <main>
        <ScreenBoundary key={route.screen === 'run' ? route.runId : route.screen}>{screenOf(route)}</ScreenBoundary>
      </main>
      <Toasts />
    </div>
  );
}
