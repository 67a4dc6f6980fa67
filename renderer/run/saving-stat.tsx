import type { ReactNode } from 'react';
import type { Score } from '../../shared/run-summary';
import { type CostTerms, PROXY_HELP } from '../app/cost-terms';
import { Reward } from '../ui/reward';
import { Stat } from '../ui/stat';

/** Bytes saved after linking, beside the sum of the object files. A proxy has one figure only. */
export function SavingStat({ terms, label, help, score }: { terms: CostTerms; label: string; help: string; score?: Score }): ReactNode {
  if (!terms.isSize) return <Stat label={label} help={`${help} ${PROXY_HELP}`} value={<Reward value={score?.total} />} detail="spill cost (proxy)" />;
  return (
    <Stat
      label={label} help={help}
      value={<><Reward value={score?.linked} /> <span className="stat-unit">linked</span></>}
      detail={<><Reward value={score?.total} /> objects</>}
    />
  );
}
