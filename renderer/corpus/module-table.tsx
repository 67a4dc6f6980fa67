import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { numberColumn } from '../ui/columns';
import { formatBytes } from '../ui/format';
import { Histogram } from '../ui/histogram';
import { Panel } from '../ui/panel';
import { TableGrid } from '../ui/table-grid';
import type { Column, Sort } from '../ui/table-rows';
import { setFilters, setTicked, useCorpus } from './corpus-store';
import type { ModuleRow } from './filters';

const nameOf = ({ name }: ModuleRow): string => name;

const COLUMNS: Column<ModuleRow>[] = [
  { header: 'Module', mono: true, value: nameOf },
  numberColumn('Bitcode (bytes)', 140, ({ bytes }) => bytes, {
    help: 'The size of the unoptimized bitcode, a fair guide to compile time.',
  }),
];

export function ModuleTable(): ReactNode {
  const shown = useCorpus((state) => state.shown);
  const ticked = useCorpus((state) => state.ticked);
  const isEmpty = useCorpus((state) => state.rows.length === 0);
  const [sort, setSort] = useState<Sort>({ header: 'Module' });
  // The rows are kept in order of name, which is the slow order to find.
  const rows = useMemo(() => {
    const ascending = sort.header === 'Module' ? shown : shown.toSorted((a, b) => a.bytes - b.bytes);
    return sort.descending ? ascending.toReversed() : ascending;
  }, [shown, sort]);
  return (
    <Panel flush grow>
      <div className="data-table fills">
        <TableGrid
          label="Modules"
          rows={rows}
          columns={COLUMNS}
          rowKey={nameOf}
          sort={sort}
          onSort={setSort}
          selected={ticked}
          onSelectedChange={setTicked}
          empty={isEmpty ? 'No module can be used.' : 'No module passes the filters.'}
        />
      </div>
    </Panel>
  );
}

export function SizeHistogram({ sizes }: { sizes: readonly number[] }): ReactNode {
  // The table answers first, and the chart follows.
  const subset = useDeferredValue(useCorpus((state) => state.subset));
  const chart = useMemo(
    () => (
      <Histogram
        log
        values={sizes}
        highlighted={subset.map(({ bytes }) => bytes)}
        label="Bitcode size"
        format={formatBytes}
        height={124}
        onPick={(low, high) =>
          setFilters({ leastKilobytes: Math.ceil(low) / 1000, mostKilobytes: (Math.ceil(high) - 1) / 1000 })
        }
      />
    ),
    [sizes, subset],
  );
  return (
    <Panel title="Sizes" help="Selected modules are drawn solid. Click a bar to keep its range." className="size-panel">
      {chart}
    </Panel>
  );
}
