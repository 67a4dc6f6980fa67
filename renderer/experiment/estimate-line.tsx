import type { ReactNode } from 'react';
import { keepPreviousData } from '@tanstack/react-query';
import type { CorpusChoice } from '../../shared/run-config';
import type { Workload } from '../../shared/run-summary';
import { useCall } from '../api';
import { useRuns } from '../runs/run-listing';
import { plural } from '../ui/format';
import { estimateRun, paceOf, queueSeconds, roughly } from './estimate';
import type { PlannedRun } from './sweep';

interface EstimateLineProps {
  planned: PlannedRun[];
  corpora: CorpusChoice[];
  workload: Workload;
  cores: number;
}

export function EstimateLine({ planned, corpora, workload, cores }: EstimateLineProps): ReactNode {
  const runs = useRuns();
  const compiles = useCall(
    'runs.compilesAModule',
    { runs: planned.map(({ settings }) => settings) },
    { placeholderData: keepPreviousData },
  ).data;
  if (compiles?.length !== planned.length) return null;
  const { pace, from } = paceOf(
    workload,
    corpora.map(({ path, subset }) => ({ path, subsetSize: subset?.length })),
    runs,
    cores,
  );
  const estimates = planned.map(({ settings }, index) =>
    estimateRun(settings, compiles[index], workload, { cores, pace }),
  );
  const { steps, jobs } = estimates[0];
  const exact = steps === planned[0].settings.steps;
  const work =
    planned.length > 1 ? plural(planned.length, 'run') : `${exact ? '' : 'roughly '}${plural(steps, 'step')}`;
  const busy = runs.filter((run) => run.status.state === 'running').length;

  let note = from ? `At the pace of ${from.name}.` : 'A guess from bitcode sizes, which can be off by a factor of two.';
  if (busy > 0) note = `With free cores, but ${plural(busy, 'run is', 'runs are')} training now.`;
  const tooShort = estimates.some((estimate) => estimate.steps === 0);
  return (
    <>
      <strong>About {roughly(queueSeconds(estimates, cores))}</strong> for {work} on{' '}
      {plural(planned.length > 1 ? cores : jobs, 'core')}
      <div className={`small ${tooShort ? 'bad' : 'muted'}`}>
        {tooShort ? 'Time may run out before a step ends. Allow more minutes, or pick a subset.' : note}
      </div>
    </>
  );
}
