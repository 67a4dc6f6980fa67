import { FlipHorizontal2 } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { ModuleInspection } from '../../shared/inspection';
import { PROBLEM_INFO } from '../../shared/problems/registry';
import type { ProblemName } from '../../shared/run-config';
import { Button } from '../ui/button';
import { Facts } from '../ui/facts';
import { formatCount, formatNumber, formatPercent } from '../ui/format';
import { Panel } from '../ui/panel';
import { PlainTable } from '../ui/plain-table';
import type { DecisionRow } from './decision-rows';
import { shortName } from './short-name';

interface DecisionPanelProps {
  problem: ProblemName;
  inspection: ModuleInspection;
  decision: DecisionRow;
  onFlip: () => void;
}

export function DecisionPanel({ problem, inspection, decision, onFlip }: DecisionPanelProps): ReactNode {
  const { index, from, to, location, source, action, probability, heuristic, alternative } = decision;
  const { features, values, decisions } = inspection;
  const { actionText, teacher } = PROBLEM_INFO[problem];
  const width = values.length / decisions.length;
  const headers = width > features.length ? ['Chosen', 'Next best'] : ['Value'];
  const featureRows = features
    .map((name, row) => ({
      name,
      cells: headers.map((_, column) => values[index * width + column * features.length + row]),
    }))
    // Most are zero at any one decision, so the others come first.
    .sort((a, b) => Number(b.cells.some(Boolean)) - Number(a.cells.some(Boolean)));
  const facts: [string, ReactNode][] = [
    [to ? 'Caller' : 'Function', from && <code title={from.name}>{shortName(from.name)}</code>],
    ['Callee', to && <code title={to.name}>{shortName(to.name)}</code>],
    [
      'Line',
      location && (
        <>
          {location}
          {source && <code className="inspect-source">{source}</code>}
        </>
      ),
    ],
    ['Policy', actionText(action) + (probability === undefined ? '' : `, at ${formatPercent(probability)}`)],
    [teacher.name, heuristic !== undefined && actionText(heuristic)],
  ];
  const flip = (
    <Button
      size="small"
      variant="primary"
      icon={FlipHorizontal2}
      disabled={alternative === undefined}
      onClick={onFlip}
      title={
        alternative === undefined
          ? 'No other answer is legal here'
          : `Compile again with "${actionText(alternative)}" here`
      }
    >
      What if
    </Button>
  );
  return (
    <Panel title={`Decision ${formatCount(index + 1)}`} actions={flip} flush>
      <div className="inspect-decision" role="group" aria-label="The decision and its features" tabIndex={0}>
        <Facts items={facts.filter(([, value]) => value)} />
        <PlainTable numeric className="small" headers={['Feature', ...headers]} rows={featureRows.map(cellsOf)} />
      </div>
    </Panel>
  );
}

function cellsOf({ name, cells }: { name: string; cells: number[] }): ReactNode[] {
  const wrappable = name.split(/(?<=_)/).map((word, at) => (
    <Fragment key={at}>
      {word}
      <wbr />
    </Fragment>
  ));
  const numbers = cells.map((value) => (
    <span className={value ? undefined : 'muted'}>{Number.isNaN(value) ? '–' : formatNumber(value)}</span>
  ));
  return [wrappable, ...numbers];
}
