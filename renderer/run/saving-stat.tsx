import type { ReactNode } from 'react';
import { METRICS } from '../../shared/metrics';
import type { Score } from '../../shared/run-summary';
import { type CostTerms, PROXY_HELP } from '../app/cost-terms';
import { Reward } from '../ui/reward';
import { Stat } from '../ui/stat';

/** Bytes saved after linking, beside the sum of the object files. Any other cost has one figure only. */
export function SavingStat(
  { terms, label, help, score }: { terms: CostTerms; label: string; help: string; score?: Score },
): ReactNode {
  const total = <Reward value={score?.total} />;
  if (score?.byCommand) {
    return <Stat label={label} help={METRICS.command_reward.help} value={total} detail="of the command's cost" />;
  }
  if (!terms.isSize) {
    return <Stat label={label} help={`${help} ${PROXY_HELP}`} value={total} detail="of the spill cost (proxy)" />;
  }
  return (
    <Stat
      label={label} help={help}
      value={<><Reward value={score?.linked} /> <span className="stat-unit">linked</span></>}
      detail={<>{total} objects</>}
    />
  );
}
