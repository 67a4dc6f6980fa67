import { expect, test } from 'vitest';
import '../../support/catalogues';
import { es } from '../../../electron/learners/es';
import { estimateRun, paceOf, queueSeconds, roughly, splitCounts } from '../../../renderer/experiment/estimate';
import { parseSettings, type Texts } from '../../../renderer/experiment/settings';
import type { RunSummary } from '../../../shared/run-summary';

const workload = { modules: 10, bitcodeBytes: 500_000, outside: 20 };
const machine = { cores: 4, pace: 1 };
const settings = (texts: Texts) => parseSettings({ validationShare: '0.2', testShare: '0.2', ...texts }).settings!;
const ES = {
  learner: 'es',
  sampler: 'whole',
  'es.directions': '2',
  'es.estimator': 'antithetic',
  'es.validateEvery': '1',
};

test('the whole-corpus sampler trains on all the subset and holds out what is outside it', () => {
  expect(splitCounts(settings({}), workload)).toEqual({ train: 6, validation: 2, test: 2 });
  expect(splitCounts(settings(ES), workload)).toEqual({ train: 10, validation: 10, test: 10 });
  expect(splitCounts(settings(ES), { ...workload, outside: 0 })).toEqual({ train: 10, validation: 0, test: 0 });
});

test('a step costs its compiles over the cores, and the nearer limit ends the run', () => {
  const estimate = (texts: Texts) =>
    estimateRun(settings({ ...ES, ...texts }), es.compilesAModule(settings(ES).es), workload, machine);
  const seconds = (texts: Texts) => estimate(texts).seconds;
  const compilesAStep = 10 * (1 + 2 * 2) + 10;
  expect(seconds({ steps: '11' }) - seconds({ steps: '10' })).toBeCloseTo(compilesAStep / 4);
  expect(seconds({ steps: '10', jobs: '1' })).toBeCloseTo(4 * seconds({ steps: '10', jobs: '64' }));
  expect(seconds({ steps: '10', minutes: '60' })).toBe(seconds({ steps: '10' }));
  expect(seconds({ steps: '1000', minutes: '1' })).toBe(60);
  expect(estimate({ minutes: '0.1' }).steps).toBe(0);
});

test('an earlier run on the same corpora sets the pace', () => {
  const earlier = {
    corpora: [{ path: '/a' }],
    settings: { jobs: 2 },
    status: { seconds: 600, compiles: 400 },
  } as RunSummary;
  expect(paceOf(workload, [{ path: '/a' }], [earlier], 4)).toEqual({ pace: 3, from: earlier });
  expect(paceOf(workload, [{ path: '/b' }], [earlier], 4).pace).toBeCloseTo(0.2);
});

test('queued runs overlap as far as the cores allow', () => {
  const runs = (jobs: number) => Array.from({ length: 5 }, () => ({ seconds: 60, steps: 1, jobs }));
  expect([1, 2, 3].map((jobs) => roughly(queueSeconds(runs(jobs), 4)))).toEqual(['2 min', '3 min', '5 min']);
});
