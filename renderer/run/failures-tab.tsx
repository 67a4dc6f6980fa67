import { CircleCheck } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { RunFailure } from '../../shared/run-records';
import type { RunDetail } from '../../shared/run-summary';
import { PROBLEM_COLUMNS, ProblemTable } from '../corpus/findings';
import { numberColumn } from '../ui/columns';
import { CodeBlock, Command } from '../ui/command';
import { type Column, DataTable } from '../ui/data-table';
import { EmptyState } from '../ui/empty-state';
import { formatCount } from '../ui/format';
import { Panel } from '../ui/panel';

type Numbered = RunFailure & { key: string };
const FAILURE_COLUMNS: Column<Numbered>[] = [
  numberColumn('Step', 70, (row) => Math.max(0, row.step)),
  ...PROBLEM_COLUMNS,
];

function Failures({ failures, failureCount }: RunDetail): ReactNode {
  // Numbered from the run's first failure, so that the open one stays open as more arrive.
  const rows = useMemo(
    () => failures.map((failure, index) => ({ ...failure, key: String(failureCount - failures.length + index) })),
    [failures, failureCount],
  );
  const [openKey, setOpenKey] = useState(rows[0].key);
  const open = rows.find(({ key }) => key === openKey) ?? rows[0];
  const omitted =
    failureCount > rows.length
      ? ` These are the last ${rows.length}; failures.jsonl has all ${formatCount(failureCount)}.`
      : '';
  return (
    <>
      <Panel title="Failed compiles" help={`A crash or a timeout costs that rollout or trial only.${omitted}`} flush>
        <DataTable
          label="Failed compiles"
          rows={rows}
          columns={FAILURE_COLUMNS}
          rowKey={(row) => row.key}
          height={180}
          filterable
          csvName="failures"
          currentKey={open.key}
          onOpen={(row) => setOpenKey(row.key)}
        />
      </Panel>
      <Panel title={open.name} help={open.reason}>
        <h3>What clang printed</h3>
        {open.stderr.trim() ? (
          <CodeBlock label="clang's stderr" text={open.stderr} />
        ) : (
          <p className="muted">Nothing.</p>
        )}
        <h3>Repeat this compile, with the same decisions</h3>
        <Command label="reproducing command" text={open.reproducer} />
      </Panel>
    </>
  );
}

export function FailuresTab({ detail }: { detail: RunDetail }): ReactNode {
  const skipped = detail.setup?.skipped ?? [];
  if (detail.failures.length + skipped.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="No compile has failed">
        If clang crashes or hangs, its stderr shows here with a command that repeats the compile.
      </EmptyState>
    );
  }
  return (
    <>
      {detail.failures.length > 0 && <Failures {...detail} />}
      {skipped.length > 0 && (
        <Panel title="Skipped modules" help="These could not be used, so the run went on without them." flush>
          <ProblemTable label="Skipped modules" problems={skipped} />
        </Panel>
      )}
    </>
  );
}
