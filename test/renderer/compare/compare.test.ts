import { describe, expect, it } from 'vitest';
import '../../support/catalogues';
import { configDiff } from '../../../renderer/compare/config-diff';
import { entriesOf, overlayChart } from '../../../renderer/compare/overlay';
import { type RunConfigInput } from '../../../shared/run-config';
import { runConfigSchema } from '../../../electron/training/folder/config-schema';
import type { MetricColumns } from '../../../shared/run-summary';

describe('the config diff', () => {
  const diff = (...configs: Partial<RunConfigInput>[]) => {
    const whole = configs.map((config) => runConfigSchema.parse({ corpora: [{ path: '/c' }], ...config }));
    return Object.fromEntries(configDiff(whole).map(({ key, texts }) => [key, texts]));
  };

  it('shows only what differs', () => {
    expect(diff({ seed: 1, steps: 9 }, { seed: 2, steps: 9, minutes: 3 })).toEqual({
      seed: ['1', '2'],
      minutes: ['', '3'],
    });
    expect(diff({ seed: 0 }, {})).toEqual({});
  });

  it("compares a learner's settings only among the runs that use it", () => {
    expect(
      diff(
        { learner: 'es', es: { sigma: 7 } },
        { learner: 'es', es: { sigma: 8 } },
        { learner: 'ppo', es: { sigma: 9 } },
      ),
    ).toEqual({ learner: ['es', 'es', 'ppo'], 'es.sigma': ['7', '8', undefined] });
  });

  it('tells apart subsets of one size, but not orders of one subset', () => {
    const taking = (...subset: string[]) => ({ corpora: [{ path: '/c', subset }] });
    expect(Object.keys(diff(taking('a', 'b'), taking('a', 'c')))).toEqual(['subset']);
    expect(diff(taking('a', 'b'), taking('b', 'a'))).toEqual({});
  });
});

describe('groups of seeds', () => {
  const run = (name: string, groupKey = 'same') => ({
    id: name,
    name,
    groupKey,
    colour: `colour of ${name}`,
    last: { step: 1 },
  });

  it("take the first run's colour, and leave other runs alone", () => {
    const runs = [run('es seed=9'), run('ppo', 'other'), run('es seed=10')];
    expect(entriesOf(runs, true)).toEqual([
      { label: 'es, mean of 2', colour: 'colour of es seed=9', runIds: ['es seed=9', 'es seed=10'] },
      { label: 'ppo', colour: 'colour of ppo', runIds: ['ppo'] },
    ]);
    expect(entriesOf(runs, false).map(({ label }) => label)).toEqual(['es seed=9', 'ppo', 'es seed=10']);
  });

  it('are dashed where an earlier curve has their colour', () => {
    const runs = [run('es'), run('ppo')].map((one) => ({ ...one, colour: 'blue' }));
    expect(entriesOf(runs, false).map(({ dashed }) => dashed)).toEqual([undefined, true]);
  });

  it('do not count a seed that has yet to start', () => {
    const runs = [run('es 1'), run('es 2'), { ...run('es 3'), last: {} }];
    expect(entriesOf(runs, true).map(({ label }) => label)).toEqual(['es, mean of 2', 'es 3']);
  });

  it('have no mean of a metric that one seed lacks, and say so', () => {
    const logged = (...kl: number[]) => ({ step: Float64Array.of(0, 1), kl: Float64Array.from(kl) }) as MetricColumns;
    const chart = (columns: Record<string, MetricColumns>) =>
      overlayChart('kl', entriesOf([run('es 1'), run('es 2')], true), columns, { xAxis: 'step', smoothing: 0 });
    expect([...chart({ 'es 1': logged(NaN, 1), 'es 2': logged(NaN, 3) }).series[0].curve.y]).toEqual([2]);
    expect(chart({ 'es 1': logged(NaN, 1), 'es 2': logged(NaN, NaN) })).toMatchObject({
      series: [],
      warning: { text: 'No step is shared by all seeds of es, mean of 2' },
    });
    expect(chart({ 'es 1': logged(NaN, 1) }).series).toEqual([]);
  });

  it.each([
    ['credit-10', 'credit-11', 'credit'],
    ['run_1', 'run_2', 'run'],
    ['alpha', 'beta', 'alpha'],
  ])('of %s and %s are named %s', (a, b, name) => {
    expect(entriesOf([run(a), run(b)], true)[0].label).toBe(`${name}, mean of 2`);
  });
});
