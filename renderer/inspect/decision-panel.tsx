import { FlipHorizontal2 } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { ModuleInspection } from '../../shared/inspection';
import { PROBLEM_INFO } from '../../shared/problems/registry';
import type { ProblemName } from '../../shared/run-config';
import { Button } from '../ui/button';
import { Facts } from '../ui/facts';
import { formatCount, formatNumber, formatPercent } from '../ui/format';
import { Panel } from '../ui/panel';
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
    [
      'Policy',
      PROBLEM_INFO[problem].actionText(action) +
        (probability === undefined ? '' : `, at ${formatPercent(probability)}`),
    ],
    [PROBLEM_INFO[problem].teacher.name, heuristic !== undefined && PROBLEM_INFO[problem].actionText(heuristic)],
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
          : `Compile again with "${PROBLEM_INFO[problem].actionText(alternative)}" here`
      }
    >
      What if
    </Button>
  );
  return (
    <Panel title={`Decision ${formatCount(index + 1)}`} actions={flip} flush>
      <div className="inspect-decision" role="group" aria-label="The decision and its features" tabIndex={0}>
        <Facts items={facts.filter(([, value]) => value)} />
        <table className="plain-table small">
          <thead>
            <tr>
              <th>Feature</th>
              {headers.map((header) => (
                <th key={header} className="numeric">
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {featureRows.map(({ name, cells }) => (
              <tr key={name}>
                <th scope="row">
                  {name.split(/(?<=_)/).map((word, at) => (
                    <Fragment key={at}>
                      {word}
                      <wbr />
                    </Fragment>
                  ))}
                </th>
                {cells.map((value, column) => (
                  <td key={column} className={value ? 'numeric' : 'numeric muted'}>
                    {Number.isNaN(value) ? '–' : formatNumber(value)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Panel>
  );
}
