import type { ReactNode } from 'react';
import type { Comparison } from '../../shared/reward';
import { type CostTerms, formatChange, LINKED_HELP, PROXY_HELP, termsOf } from '../app/cost-terms';
import { Reward } from '../ui/reward';
import { Stat } from '../ui/stat';

const OBJECTS_HELP = 'Bytes saved on the sum of the object files.';

interface CostStatProps {
  terms: CostTerms;
  label: string;
  help?: string;
  cost: Comparison;
}

export function CostStat({ terms, label, help, cost }: CostStatProps): ReactNode {
  return (
    <Stat
      label={label} help={help} value={<Reward value={cost.reward} />} detail={formatChange(terms, cost.baseline, cost.policy)}
    />
  );
}

export function LinkedStat({ size }: { size: Comparison }): ReactNode {
  return <CostStat terms={termsOf('inlining')} label="Linked, estimated" help={LINKED_HELP} cost={size} />;
}

export function TotalStat({ terms, cost }: Pick<CostStatProps, 'terms' | 'cost'>): ReactNode {
  return (
    <CostStat
      terms={terms} label={terms.isSize ? 'Objects' : terms.saved} help={terms.isSize ? OBJECTS_HELP : PROXY_HELP} cost={cost}
    />
  );
}
