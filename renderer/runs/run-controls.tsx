import type { ReactNode } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { useIsLost } from '../api';
import { Button } from '../ui/button';
import { toastError } from '../ui/toast';
import { control, RUN_CONTROLS } from './run-actions';

/** Pause, resume and stop, as far as they apply to any of the runs. */
export function RunsControls({ runs, size }: { runs: readonly RunSummary[]; size?: 'small' }): ReactNode {
  const isLost = useIsLost();
  return RUN_CONTROLS.filter(({ appliesTo }) => runs.some(appliesTo)).map((action, _, shown) => (
    // Pause turns into Resume in place, so that the button keeps the keyboard's focus.
    <Button
      key={shown.some(({ label }) => label === 'Pause') ? action.label : action.label.replace('Resume', 'Pause')}
      size={size}
      disabled={isLost}
      icon={action.icon}
      title={action.help}
      onClick={() => void control(action, runs).catch(toastError)}
    >
      {action.label}
    </Button>
  ));
}
