import { least } from 'd3-array';
import { type ReactNode, useMemo } from 'react';
import { describeGaps } from '../../shared/coverage';
import { describeFit, type PlanFit } from '../../shared/plan-report';
import type { PolicyEvaluation } from '../../shared/policy-listing';
import type { Cost } from '../../shared/problems/problem-info';
import { costOf, DEFAULT_PROBLEM, type ProblemName } from '../../shared/problems/registry';
import { BYTES, LINKED } from '../../shared/size-cost';
import { CostStat } from '../inspect/cost-stats';
import { ChoiceStats, ExecutedPanel } from '../profile/hot-functions';
import { ProgramNotes, ProgramSizesPanel, ProgramsStat } from '../programs/program-sizes';
import { numberColumn, rewardColumn, textColumn } from '../ui/columns';
import { CodeBlock, Command } from '../ui/command';
import { type Column, DataTable } from '../ui/data-table';
import { Disclosure } from '../ui/disclosure';
import { formatCount, formatPercent, plural } from '../ui/format';
import { Histogram } from '../ui/histogram';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Reward } from '../ui/reward';
import { Stat, Stats } from '../ui/stat';

type Row = PolicyEvaluation['modules'][number];

const MOST_FAILURES_SHOWN = 50;

function columnsFor({ unit }: Cost): Column<Row>[] {
  return [
    textColumn('Module', (row) => row.name, { mono: true }),
    numberColumn('Baseline', 92, (row) => row.baseline, { help: `In ${unit}` }),
    numberColumn('Policy', 84, (row) => row.policy, { help: `In ${unit}` }),
    rewardColumn('Saved', 84, (row) => row.reward),
  ];
}

interface EvaluationResultProps {
  corpus: string;
  problem?: ProblemName;
  evaluation: PolicyEvaluation;
}

function PolicyStats({ evaluation, cost }: { evaluation: PolicyEvaluation; cost: Cost }): ReactNode {
  const { modules } = evaluation;
  const rewards = modules.map(({ reward }) => reward);
  const worst = least(modules, ({ reward }) => reward);
  const worse = rewards.filter((reward) => reward < 0).length;
  return (
    <Stats>
      <ProgramsStat report={evaluation} />
      <ChoiceStats cost={cost} report={evaluation} />
      {cost.figures.map((figure) => (
        <CostStat key={figure.key} cost={cost} figure={figure} change={evaluation[figure.key]} />
      ))}
      {cost.byFunction && <CostStat cost={BYTES} figure={LINKED} change={evaluation.linked} />}
      <Stat
        label="Better modules"
        value={`${formatCount(rewards.filter((reward) => reward > 0).length)} of ${formatCount(modules.length)}`}
        detail={`${formatCount(worse)} worse`}
      />
      <Stat
        label="Worst regression"
        value={worse > 0 ? <Reward value={worst?.reward} /> : 'None'}
        detail={worse > 0 && worst && <Truncated text={worst.name} />}
      />
    </Stats>
  );
}

function PlanStats({ evaluation, fit }: { evaluation: PolicyEvaluation; fit: PlanFit }): ReactNode {
  return (
    <>
      <Stats>
        <ProgramsStat report={evaluation} />
        <Stat label="Decisions that apply" value={`${formatCount(fit.applying)} of ${formatCount(fit.decisions)}`} />
      </Stats>
      <Notice>{describeFit(fit)}</Notice>
    </>
  );
}

export function EvaluationResult({ corpus, problem = DEFAULT_PROBLEM, evaluation }: EvaluationResultProps): ReactNode {
  const cost = costOf({ problem, profiled: evaluation.executed !== undefined });
  const columns = useMemo(() => columnsFor(cost), [cost]);
  const { modules, coverage, failures, plan } = evaluation;
  const rewards = useMemo(() => modules.map(({ reward }) => reward), [modules]);
  return (
    <>
      {plan ? <PlanStats evaluation={evaluation} fit={plan} /> : <PolicyStats evaluation={evaluation} cost={cost} />}
      <ProgramNotes report={evaluation} />
      <ProgramSizesPanel report={evaluation} />
      <ExecutedPanel executed={evaluation.executed} />
      {failures.length > 0 && <Failures coverage={coverage} failures={failures} />}
      {(!plan || modules.length > 0) && (
        <div className="policy-columns">
          <Panel title="Modules" help={<Truncated text={corpus} />} flush>
            <DataTable
              label="Evaluated modules"
              rows={modules}
              columns={columns}

              initialSort={{ header: 'Saved' }}
              filterable
              csvName="evaluation"
              height={332}
            />
          </Panel>
          <Panel title="Spread" help="The dashed line is LLVM's heuristic.">
            <Histogram
              values={rewards}
              label={cost.saved}
              format={(share) => formatPercent(share)}
              signed
              height={220}
            />
          </Panel>
        </div>
      )}
    </>
  );
}

function Failures({ coverage, failures }: Pick<PolicyEvaluation, 'coverage' | 'failures'>): ReactNode {
  const more =
    failures.length > MOST_FAILURES_SHOWN
      ? ` The first ${MOST_FAILURES_SHOWN} are here; "whittle evaluate" lists them all.`
      : '';
  return (
    <Panel
      title={`${plural(failures.length, 'module')} failed, so the totals are not whole`}
      help={describeGaps(coverage) + more}
    >
      {failures.slice(0, MOST_FAILURES_SHOWN).map(({ name, reason, stderr, reproducer }) => (
        <Disclosure key={name} summary={name}>
          <p>{reason}</p>
          {stderr && <CodeBlock label={`clang's messages for ${name}`} text={stderr} />}
          {reproducer && <Command label={`the command that reproduces ${name}`} text={reproducer} />}
        </Disclosure>
      ))}
    </Panel>
  );
}

function Truncated({ text }: { text: string }): ReactNode {
  return (
    <div className="truncate" title={text}>
      {text}
    </div>
  );
}
