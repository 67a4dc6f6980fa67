import type { ReactNode } from 'react';
import { METRICS } from '../../shared/metrics';
import type { Cost } from '../../shared/problems/problem-info';
import type { Score } from '../../shared/run-summary';
import { Reward } from '../ui/reward';
import { Stat } from '../ui/stat';

interface SavingStatProps {
  cost: Cost;
  label: string;
  help: string;
  score?: Score;
}

/** The cost's most telling figure, with any others below it. */
export function SavingStat({ cost, label, help, score }: SavingStatProps): ReactNode {
  const lone = (why: string, value: number | undefined, detail: string): ReactNode => (
    <Stat label={label} help={why} value={<Reward value={value} />} detail={detail} />
  );
  if (score?.byCommand) return lone(METRICS.command_reward.help, score.total, "of the command's cost");
  if (score?.byPrograms) return lone(`${help} ${METRICS.programs_reward.help}`, score.linked, 'in the real link');
  const gaps = score?.gaps && (
    <div className="bad" title={score.gaps}>
      Not whole: modules failed
    </div>
  );
  const [first, ...others] = cost.figures;
  return (
    <Stat
      label={label}
      help={[help, score?.gaps, first.help].filter(Boolean).join(' ')}
      value={
        <>
          <Reward value={score?.[first.key]} /> {others.length > 0 && <span className="stat-unit">{first.suffix}</span>}
        </>
      }
      detail={
        <>
          {others.length > 0
            ? others.map(({ key, suffix }) => (
                <span key={key}>
                  <Reward value={score?.[key]} /> {suffix}
                </span>
              ))
            : first.suffix}
          {gaps}
        </>
      }
    />
  );
}
