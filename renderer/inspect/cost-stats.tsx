import type { ReactNode } from 'react';
import type { Cost, Figure } from '../../shared/problems/problem-info';
import type { Comparison } from '../../shared/reward';
import { formatChange } from '../app/cost-format';
import { Reward } from '../ui/reward';
import { Stat } from '../ui/stat';

interface CostStatProps {
  cost: Cost;
  figure: Pick<Figure, 'title' | 'help'>;
  change: Comparison;
}

export function CostStat({ cost, figure: { title, help }, change }: CostStatProps): ReactNode {
  return (
    <Stat
      label={title}
      help={help}
      value={<Reward value={change.reward} />}
      detail={formatChange(cost, change.baseline, change.policy)}
    />
  );
}
