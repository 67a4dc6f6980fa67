import { keepPreviousData } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { cellsOf, legendOf, REPORT_COLUMNS } from '../../shared/report/cells';
import type { Report, ReportOptions, ReportTable } from '../../shared/report/report';
import { reportCsv } from '../../shared/report/report-csv';
import { reportLatex } from '../../shared/report/report-latex';
import type { RunSummary } from '../../shared/run-summary';
import { saveFile, useCall } from '../api';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/choices';
import { Loading } from '../ui/empty-state';
import { SelectField } from '../ui/fields';
import { Hint } from '../ui/hint';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { PlainTable } from '../ui/plain-table';
import { saveCsvText } from '../ui/save-csv';

const HEADERS = REPORT_COLUMNS.map(({ header, help }) => (
  <span key={header} className="report-header">
    {header} <Hint text={help} />
  </span>
));

function Table({ table }: { table: ReportTable }): ReactNode {
  return (
    <Panel title={table.title} help={legendOf(table)} flush>
      <div className="report-scroll">
        <PlainTable className="report-table" numeric headers={HEADERS} rows={table.rows.map(cellsOf)} />
      </div>
      {table.notes.map((note) => (
        <p key={note} className="report-note small">
          {note}
        </p>
      ))}
    </Panel>
  );
}

interface ToolbarProps {
  report: Report;
  options: ReportOptions;
  hasProjects: boolean;
  onChange: (part: ReportOptions) => void;
}

function Toolbar({ report, options, hasProjects, onChange }: ToolbarProps): ReactNode {
  const names = [...new Set(report.tables.flatMap(({ rows }) => rows.map(({ name }) => name)))];
  return (
    <div className="row report-toolbar">
      <SelectField
        label="Baseline"
        inline
        options={names}
        value={options.baseline ?? report.tables[0].baseline}
        onChange={(baseline) => onChange({ baseline })}
      />
      <Checkbox label="Sum the objects" checked={!!options.objects} onChange={(objects) => onChange({ objects })} />
      {hasProjects && (
        <Checkbox label="By project" checked={!!options.byProject} onChange={(byProject) => onChange({ byProject })} />
      )}
      <span className="spacer" />
      <Button size="small" icon={Download} onClick={() => saveCsvText('report', reportCsv(report))}>
        CSV
      </Button>
      <Button size="small" icon={Download} onClick={() => saveFile('report.tex', new Blob([reportLatex(report)]))}>
        LaTeX
      </Button>
    </div>
  );
}

function Tables({ runs }: { runs: readonly RunSummary[] }): ReactNode {
  const [options, setOptions] = useState<ReportOptions>({});
  const input = { ids: runs.map(({ id }) => id), ...options };
  const { data: report, error } = useCall('runs.report', input, { placeholderData: keepPreviousData });
  if (!report) return error ? <ErrorNotice error={error} /> : <Loading />;
  return (
    <>
      {report.tables.length === 0 ? (
        <Notice>The table appears once a run has finished with test modules, a test project or programs.</Notice>
      ) : (
        <Toolbar
          report={report}
          options={options}
          hasProjects={runs.some(({ settings }) => (settings.testCorpora?.length ?? 0) > 1)}
          onChange={(part) => setOptions({ ...options, ...part })}
        />
      )}
      {report.tables.map((table) => (
        <Table key={table.title + table.figure} table={table} />
      ))}
      {report.notes.map((note) => (
        <p key={note} className="muted small">
          {note}
        </p>
      ))}
    </>
  );
}

export function ReportTab({ runs }: { runs: readonly RunSummary[] }): ReactNode {
  // The rows are named by what differs among the finished runs, so the choice of a baseline ends when those change.
  const finished = runs.filter(({ status }) => status.state === 'finished').map(({ id }) => id);
  return <Tables key={finished.join()} runs={runs} />;
}
