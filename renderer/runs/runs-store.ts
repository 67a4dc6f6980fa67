import { create } from 'zustand';
import { messageOf } from '../../shared/errors';
import type { RunChanges, RunListing, RunSummary } from '../../shared/run-summary';
import { call, subscribe } from '../api';

interface RunsState extends RunListing {
  loaded: boolean;
  /** Why the runs could not be listed. */
  error?: string;
}

export const useRunsStore = create<RunsState>(() => ({ runs: [], damaged: [], loaded: false }));

function newestFirst(runs: RunSummary[]): RunSummary[] {
  return runs.sort((a, b) => b.status.createdAt.localeCompare(a.status.createdAt) || a.id.localeCompare(b.id));
}

function apply({ runs, damaged, removed }: RunChanges): void {
  const stale = new Set([...removed, ...[...runs, ...damaged].map(({ id }) => id)]);
  useRunsStore.setState((old) => ({
    runs: newestFirst([...old.runs.filter(({ id }) => !stale.has(id)), ...runs]),
    damaged: [...old.damaged.filter(({ id }) => !stale.has(id)), ...damaged].sort((a, b) => a.root.localeCompare(b.root)),
  }));
}

export async function reloadRuns(): Promise<void> {
  try {
    const { runs, damaged } = await call('runs.list', undefined);
    useRunsStore.setState({ runs: newestFirst(runs), damaged, loaded: true, error: undefined });
  } catch (error) {
    useRunsStore.setState({ loaded: true, error: messageOf(error) });
  }
}

subscribe('runs.changed', apply);
void reloadRuns();
// A browser tab misses events while its connection is down.
window.addEventListener('focus', () => void reloadRuns());

/** Newest first, and live. */
export function useRuns(): RunSummary[] {
  return useRunsStore((state) => state.runs);
}

export function useRun(id: string | undefined): RunSummary | undefined {
  return useRunsStore((state) => state.runs.find((run) => run.id === id));
}

export function useRunsLoaded(): boolean {
  return useRunsStore((state) => state.loaded);
}
