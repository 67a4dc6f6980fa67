import type { ReactNode } from 'react';
import { keyOf } from '../../shared/inspection';
import { formatGrowth } from '../app/cost-format';
import { plural } from '../ui/format';
import { Panel } from '../ui/panel';
import { Reward } from '../ui/reward';
import type { LabelledRow } from './use-rewards';

const SHOWN = 12;

interface WorstRegressionsProps {
  rows: readonly LabelledRow[];
  onOpen: (row: LabelledRow) => void;
}

export function WorstRegressions({ rows, onOpen }: WorstRegressionsProps): ReactNode {
  const larger = rows.filter(({ baseline, policy }) => policy > baseline).sort((a, b) => a.reward - b.reward);
  return (
    <Panel title="Worst regressions" className="inspect-regressions" flush>
      {larger.length === 0 && <p className="muted">No module does worse than under LLVM's heuristic.</p>}
      <ul>
        {larger.slice(0, SHOWN).map((row) => (
          <li key={keyOf(row)}>
            <button type="button" title={row.label} onClick={() => onOpen(row)}>
              <span className="truncate spacer">{row.label}</span>
              <span className="muted small">{formatGrowth(row.policy - row.baseline)}</span>
              <Reward value={row.reward} />
            </button>
          </li>
        ))}
        {larger.length > SHOWN && <li className="muted small">and {plural(larger.length - SHOWN, 'other')}</li>}
      </ul>
    </Panel>
  );
}
