import { X } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { disagrees, type FunctionChange, type ModuleInspection, type ModuleKey } from '../../shared/inspection';
import type { RunSummary } from '../../shared/run-summary';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/choices';
import { DataTable } from '../ui/data-table';
import { folderName } from '../ui/format';
import { Panel } from '../ui/panel';
import { DecisionPanel } from './decision-panel';
import { decisionColumns, type DecisionRow, decisionRows } from './decision-rows';
import { briefName } from './short-name';
import { WhatIfDialog } from './what-if-dialog';

export interface InspectedModule {
  run: RunSummary;
  module: ModuleKey;
  inspection: ModuleInspection;
}

interface DecisionsViewProps extends InspectedModule {
  /** Shows only the decisions with this function as their caller or callee. */
  only?: FunctionChange;
  onShowAll: () => void;
}

const indexOf = (row: DecisionRow): string => String(row.index);

export function DecisionsView({ run, module, inspection, only, onShowAll }: DecisionsViewProps): ReactNode {
  const { problem } = run.settings;
  const all = useMemo(() => decisionRows(inspection), [inspection]);
  const columns = useMemo(() => decisionColumns(problem, all), [problem, all]);
  const [onlyDisagreements, setOnlyDisagreements] = useState(false);
  const rows = useMemo(
    () =>
      all.filter(
        (row) =>
          (!only || row.from?.symbol === only.symbol || row.to?.symbol === only.symbol) &&
          (!onlyDisagreements || disagrees(row)),
      ),
    [all, only, onlyDisagreements],
  );
  const [picked, setPicked] = useState<DecisionRow>();
  const [flipped, setFlipped] = useState<DecisionRow>();
  const open = picked && rows.includes(picked) ? picked : rows.at(0);
  const toolbar = (
    <>
      {all.at(0)?.heuristic !== undefined && (
        <Checkbox label="Disagreements" checked={onlyDisagreements} onChange={setOnlyDisagreements} />
      )}
      {only && (
        <Button
          size="small"
          icon={X}
          className="inspect-chip"
          title="Show the decisions of every function"
          onClick={onShowAll}
        >
          <span className="truncate">{briefName(only.name)}</span>
        </Button>
      )}
    </>
  );
  return (
    <div className="inspect-beside inspect-decisions">
      <Panel title="Decisions" flush grow>
        <DataTable
          label="Decisions"
          rows={rows}
          columns={columns}
          rowKey={indexOf}
          currentKey={open && indexOf(open)}
          onOpen={setPicked}
          filterable
          toolbar={toolbar}
          csvName={`${folderName(module.name)} decisions`}
          empty={all.length === 0 ? 'clang asked nothing in this module.' : 'No decision matches.'}
        />
      </Panel>
      {open && (
        <DecisionPanel problem={problem} inspection={inspection} decision={open} onFlip={() => setFlipped(open)} />
      )}
      {flipped && (
        <WhatIfDialog
          run={run}
          step={inspection.step}
          module={module}
          decision={flipped}
          onClose={() => setFlipped(undefined)}
        />
      )}
    </div>
  );
}
