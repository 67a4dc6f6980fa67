import { ArrowLeft } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { disagrees, type FunctionChange, type ModuleInspection, type ModuleKey } from '../../shared/inspection';
import { costOf, PROBLEM_INFO } from '../../shared/problems/registry';
import { compare } from '../../shared/reward';
import type { RunSummary } from '../../shared/run-summary';
import { ResetZoom } from '../charts/chart-toolbar';
import { Button } from '../ui/button';
import { numberColumn } from '../ui/columns';
import { Command } from '../ui/command';
import type { Column } from '../ui/data-table';
import { folderName, formatCount } from '../ui/format';
import { Warnings } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Stat, Stats } from '../ui/stat';
import { CompileTimeStat } from './compile-time';
import { CostStat } from './cost-stats';
import { DecisionsView, type InspectedModule } from './decisions-view';
import { FunctionTable, growthOf } from './function-table';
import { HistoryChart } from './history-chart';
import { moduleLabel } from './module-names';
import type { InspectTabProps } from './modules-tab';
import { StepPicker } from './step-picker';
import { TrainOnButton } from './train-on-button';
import { useWork } from './use-work';

type FunctionRow = FunctionChange & { decisions: number; disagreements: number };

const WITH_HEURISTIC: Column<FunctionRow>[] = [
  numberColumn('Decisions', 90, (row) => row.decisions, { help: 'Those that name the function' }),
  numberColumn('Disagree', 86, (row) => row.disagreements, { help: 'Those that the Decisions table marks' }),
];
const WITHOUT_HEURISTIC = WITH_HEURISTIC.slice(0, 1);

/** The emitted functions, the largest change first. */
function functionRows({ functions, decisions }: ModuleInspection): FunctionRow[] {
  const rows = functions.map((change) => ({ ...change, decisions: 0, disagreements: 0 }));
  for (const decision of decisions) {
    for (const index of [decision.caller ?? [], decision.callee ?? []].flat()) {
      rows[index].decisions++;
      rows[index].disagreements += Number(disagrees(decision));
    }
  }
  return rows
    .filter(({ before, after }) => (before ?? after) !== undefined)
    .sort((a, b) => Math.abs(growthOf(b)) - Math.abs(growthOf(a)) || (b.after ?? 0) - (a.after ?? 0));
}

function Inspection({ run, module, inspection }: InspectedModule): ReactNode {
  const functions = useMemo(() => functionRows(inspection), [inspection]);
  const cost = costOf(run.settings);
  const [only, setOnly] = useState<FunctionRow>();
  return (
    <>
      <Panel
        title="Functions"
        help={`${cost.noun} under LLVM's heuristic and under the policy. Click one for its decisions.`}
        flush
      >
        <FunctionTable
          cost={cost}
          rows={functions}
          before="Baseline"
          after="Policy"
          height={225}
          more={inspection.decisions.at(0)?.heuristic === undefined ? WITHOUT_HEURISTIC : WITH_HEURISTIC}
          open={only}
          onOpen={(row) => setOnly(row === only ? undefined : row)}
          csvName={`${folderName(module.name)} functions`}
        />
      </Panel>
      <DecisionsView {...{ run, module, inspection, only }} onShowAll={() => setOnly(undefined)} />
    </>
  );
}

function Summary({ run, inspection }: { run: RunSummary; inspection: ModuleInspection }): ReactNode {
  const cost = costOf(run.settings);
  const { step, before, after, decisions, command } = inspection;
  const disagreements = decisions.filter(disagrees).length;
  const hasHeuristic = decisions.at(0)?.heuristic !== undefined;
  return (
    <div className="stack">
      <Stats>
        <CostStat
          cost={cost}
          change={compare(before, after)}
          figure={{
            title: `Step ${formatCount(step)}`,
            help: `${cost.saved} by the last checkpoint at or before the step, acting greedily. ${cost.caveat ?? ''}`,
          }}
        />
        <Stat
          label="Decisions"
          value={formatCount(decisions.length)}
          detail={
            hasHeuristic && `${formatCount(disagreements)} unlike ${PROBLEM_INFO[run.settings.problem].teacher.owner}`
          }
        />
        {cost.byFunction && <CompileTimeStat rows={[inspection]} />}
      </Stats>
      <Command label="module's command" text={command} />
    </div>
  );
}

export function ModuleView({ run, module, step, onStep, onOpen }: InspectTabProps & { module: ModuleKey }): ReactNode {
  const { data: inspection, standIn } = useWork('inspect.module', { runId: run.id, step, module });
  const label = moduleLabel(module, run.corpora);
  return (
    <>
      <div className="row inspect-heading">
        <Button icon={ArrowLeft} autoFocus onClick={() => onOpen()}>
          All modules
        </Button>
        <h2 className="truncate spacer" title={label}>
          {label}
        </h2>
        <ResetZoom />
        {inspection && inspection.after > inspection.before && (
          <TrainOnButton run={run} module={module} step={inspection.step} />
        )}
        <StepPicker run={run} shown={inspection?.step ?? run.status.step} step={step} onStep={onStep} />
      </div>
      <Warnings texts={inspection?.caveats} />
      <div className="columns inspect-summary">
        <HistoryChart run={run} module={module} shown={inspection?.step} />
        {inspection ? <Summary run={run} inspection={inspection} /> : <Panel>{standIn}</Panel>}
      </div>
      {inspection && <Inspection key={inspection.step} run={run} module={module} inspection={inspection} />}
    </>
  );
}
