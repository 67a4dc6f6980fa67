import type { ReactNode } from 'react';
import { describeGaps } from '../../shared/coverage';
import { METRICS } from '../../shared/metrics';
import type { Totals } from '../../shared/reward';
import type { Score } from '../../shared/run-summary';
import { type CostTerms, LINKED_HELP, PROXY_HELP } from '../app/cost-terms';
import { Reward } from '../ui/reward';
import { Stat } from '../ui/stat';

export function scoreOf(totals: Totals): Score {
  return { linked: totals.linked.reward, total: totals.total.reward, gaps: describeGaps(totals) || undefined };
}

interface SavingStatProps {
  terms: CostTerms;
  label: string;
  help: string;
  score?: Score;
}

/** The estimate of bytes saved after linking, beside the sum of the object files. Any other cost has one figure only. */
export function SavingStat({ terms, label, help, score }: SavingStatProps): ReactNode {
  const total = <Reward value={score?.total} />;
  if (score?.byCommand) {
    return <Stat label={label} help={METRICS.command_reward.help} value={total} detail="of the command's cost" />;
  }
  const gaps = score?.gaps && <div className="bad" title={score.gaps}>Not whole: modules failed</div>;
  const explained = [help, score?.gaps, terms.isSize ? LINKED_HELP : PROXY_HELP].filter(Boolean).join(' ');
  if (!terms.isSize) return <Stat label={label} help={explained} value={total} detail={<>of the spill cost (proxy){gaps}</>} />;
  return (
    <Stat
      label={label} help={explained}
      value={<><Reward value={score?.linked} /> <span className="stat-unit">linked, est.</span></>}
      detail={<>{total} objects{gaps}</>}
    />
  );
}
