import type { ReactNode } from 'react';
import type { Score } from '../../shared/run-summary';
import { Reward } from '../ui/reward';
import { Stat } from '../ui/stat';

/** Bytes saved after linking, beside the sum of the object files. */
export function SavingStat({ label, help, score }: { label: string; help: string; score?: Score }): ReactNode {
  return (
    <Stat
      label={label} help={help}
      value={<><Reward value={score?.linked} /> <span className="stat-unit">linked</span></>}
      detail={<><Reward value={score?.total} /> objects</>}
    />
  );
}
