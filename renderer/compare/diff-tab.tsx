import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { call } from '../api';
import { navigate } from '../app/navigation';
import { PROJECT_COLUMN } from '../runs/run-columns';
import { textColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { Loading } from '../ui/empty-state';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { useStable } from '../ui/use-stable';
import { configDiff } from './config-diff';
import { BEST_COLUMNS, NAME_COLUMN } from './run-columns';

/** Numbers sort as numbers, and reach a spreadsheet as numbers. */
function asValue(text: string | undefined): string | number | undefined {
  return text && Number.isFinite(Number(text)) ? Number(text) : text || undefined;
}

export function DiffTab({ runs }: { runs: readonly RunSummary[] }): ReactNode {
  const ids = useStable(runs.map((run) => run.id));
  // A run's summary lacks its subsets and flag rules, which may be just what differs.
  const { data: configs, error } = useQuery({
    queryKey: ['configs', ids],
    queryFn: ({ signal }) =>
      Promise.all(
        ids.map(async (id) => {
          const { config, initialPolicyName } = await call('runs.detail', { id }, { signal });
          return { ...config, initialPolicy: initialPolicyName };
        }),
      ),
  });
  const differing = useMemo(
    () =>
      configDiff(configs ?? []).map(({ title, help, texts }): Column<RunSummary> => {
        const textOf = (run: RunSummary): string | undefined => texts[ids.indexOf(run.id)];
        const longest = Math.max(title.length, ...texts.map((text) => text?.length ?? 0));
        const width = Math.min(320, 34 + 7 * longest);
        const cell = (run: RunSummary): ReactNode => <code>{textOf(run) || '–'}</code>;
        return textColumn(title, (run) => asValue(textOf(run)), { help, width, cell });
      }),
    [configs, ids],
  );
  const hasProjects = runs.some(({ projects }) => projects);
  const columns = useMemo(
    () => [NAME_COLUMN, ...differing, ...BEST_COLUMNS, ...(hasProjects ? [PROJECT_COLUMN] : [])],
    [differing, hasProjects],
  );
  if (!configs) return error ? <ErrorNotice error={error} /> : <Loading />;
  const help =
    differing.length > 0
      ? 'Every other setting is the same in all of these runs.'
      : 'Nothing: these runs have the same settings.';
  return (
    <Panel title="What differs" help={help} flush>
      <DataTable
        label="Config differences"
        rows={runs}
        columns={columns}

        csvName="config-diff"
        height={520}
        onOpen={(run) => navigate({ screen: 'run', runId: run.id, tab: 'config' })}
      />
    </Panel>
  );
}
