import type { ReactNode } from 'react';
import { METRICS } from '../../shared/metrics';
import { costOf } from '../../shared/problems/registry';
import type { RunSummary } from '../../shared/run-summary';
import { formatCount, formatNumber, formatPercent, plural } from '../ui/format';
import { Stat, Stats } from '../ui/stat';
import { SavingStat } from './saving-stat';

export function LiveStats({ run: { status, chosenOn, best, latest, last, settings } }: { run: RunSummary }): ReactNode {
  const size =
    last.validation_modules === undefined ? 'validation' : plural(last.validation_modules, 'validation module');
  const modules = settings.profiled
    ? 'the whole program'
    : { programs: 'the programs', validation: size, train: 'training data' }[chosenOn];
  const cost = costOf(settings);
  const agreement = last.imitation_agreement;
  return (
    <Stats>
      <SavingStat
        cost={cost}
        label={`Best on ${modules}`}
        score={best}
        help={`${cost.saved} by the checkpoint of step ${status.bestStep ?? 0}, which the run keeps if it ends now.`}
      />
      <SavingStat
        cost={cost}
        label="Latest"
        score={latest}
        help={`${cost.saved} on ${modules} by the last checkpoint.`}
      />
      <Stat
        label="Step"
        value={formatCount(last.step ?? 0) + (settings.steps ? ` of ${formatCount(settings.steps)}` : '')}
        detail={agreement !== undefined && `warm start matched ${formatPercent(agreement)}`}
        help={`${METRICS.step.help} It imitates a teacher, or takes over the initial policy.`}
      />
      <Stat
        label="Compiles"
        value={formatCount(status.compiles)}
        detail={`and ${plural(last.cache_hits ?? 0, 'cache hit')}`}
        help={METRICS.compiles.help}
      />
      <Stat
        label="Throughput"
        value={formatNumber(last.compiles_per_second ?? 0)}
        detail="compiles a second"
        help={METRICS.compiles_per_second.help}
      />
    </Stats>
  );
}
