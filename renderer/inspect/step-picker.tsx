import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { Button, IconButton } from '../ui/button';
import { NumberField } from '../ui/fields';

export interface StepChoice {
  /** Absent for the final result, or for the latest step of a run that has none. */
  step?: number;
  onStep: (step: number | undefined) => void;
}

/** `shown` is the step that the choice has led to. */
export function StepPicker({ run, shown, step, onStep }: StepChoice & { run: RunSummary; shown: number }): ReactNode {
  const { state, step: last } = run.status;
  const current = step ?? shown;
  const go = (target: number | undefined): void => {
    if (target !== undefined) onStep(Math.max(0, Math.min(last, Math.round(target))));
  };
  return (
    <div className="row inspect-steps" role="group" aria-label="Step">
      <NumberField label="Step" inline min={0} max={last} step={1} value={current} onChange={go} />
      <IconButton
        label="Previous step"
        icon={ChevronLeft}
        aria-disabled={current <= 0}
        onClick={() => go(current - 1)}
      />
      <IconButton
        label="Next step"
        icon={ChevronRight}
        aria-disabled={current >= last}
        onClick={() => go(current + 1)}
      />
      <Button aria-pressed={step === undefined} onClick={() => onStep(undefined)}>
        {state === 'finished' ? 'Final result' : 'Latest step'}
      </Button>
    </div>
  );
}
