import { create } from 'zustand';
import type { ModuleKey } from '../../shared/inspection';

export type RunTab = 'curves' | 'modules' | 'explain' | 'export' | 'workers' | 'failures' | 'config';

/** What is open of a search's plan. */
export interface PlanPlace {
  program?: string;
  symbol?: string;
}

/** A run's id with one of its checkpoints (the best, without a step), or the folder of a listed policy. */
export interface PolicyChoice {
  source: string;
  step?: number;
}

export type Route =
  | {
      screen:
        'home' | 'search' | 'corpus' | 'record' | 'profile' | 'import' | 'experiment' | 'runs' | 'policies' | 'doctor';
    }
  | ({ screen: 'run'; runId: string; tab?: RunTab; step?: number; module?: ModuleKey } & PlanPlace)
  | { screen: 'compare'; runIds?: string[]; tab?: 'curves' | 'table' | 'config' }
  | { screen: 'policy-diff'; runIds?: string[]; compared?: { a: PolicyChoice; b: PolicyChoice; hostId?: string } };

export type RouteTo<Screen extends Route['screen']> = Extract<Route, { screen: Screen }>;

// The route lives in the history's state, so Back, Forward and a reload all work.
function routeInHistory(): Route {
  return (history.state as Route | null) ?? { screen: 'home' };
}

const useNavigation = create<{ route: Route }>(() => ({ route: routeInHistory() }));
addEventListener('popstate', () => useNavigation.setState({ route: routeInHistory() }));

/** With `replace`, Back skips the route that is left. */
export function navigate(route: Route, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](route, '');
  useNavigation.setState({ route });
}

export function useRoute(): Route {
  return useNavigation((state) => state.route);
}
