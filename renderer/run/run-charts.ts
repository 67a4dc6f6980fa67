import { COLLAPSED_ENTROPY, METRICS, type MetricName } from '../../shared/metrics';
import type { Cost } from '../../shared/problems/problem-info';
import type { MetricColumns } from '../../shared/run-summary';
import type { ChartSpec, Series } from '../charts/chart-model';
import type { ChartSettings } from '../charts/chart-view';
import { smoothed } from '../charts/curve';
import { collapseOf, frameOf } from '../charts/metric-charts';
import { curveOf } from '../charts/run-curve';

/** Each gets a chart of its own when the run logs it. */
const SINGLE_METRICS: MetricName[] = [
  'compiles_per_second',
  'win_rate',
  'importance_ratio',
  'kl',
  'clip_fraction',
  'radius',
  'td_error',
  'labels',
  'accepted',
  'clang_cpu_share',
  'memory_mb',
];

const COMBINED_METRICS: MetricName[] = [
  'step',
  'seconds',
  'rollouts',
  'reward_mean',
  'reward_p10',
  'reward_p50',
  'reward_p90',
  'reward_min',
  'entropy',
  'approx_entropy',
  'train_linked',
  'train_total',
  'validation_linked',
  'validation_total',
  'validation_functions',
  'command_reward',
  'executed_reward',
  'programs_text',
  'programs_baseline',
];

export const RUN_METRICS = [...COMBINED_METRICS, ...SINGLE_METRICS];

const BLUE = 'var(--series-1)';
const ORANGE = 'var(--series-2)';
const GREEN = 'var(--series-3)';
const VIOLET = 'var(--series-5)';
const RED = 'var(--series-8)';

interface RunChartsInput extends ChartSettings {
  runId: string;
  cost: Cost;
  columns: MetricColumns;
  bestStep?: number;
}

/** The charts of one run. Those of metrics that it does not log are left out. */
export function runCharts({ runId, cost, columns, bestStep, xAxis, smoothing }: RunChartsInput): ChartSpec[] {
  function series(
    name: MetricName,
    label: string,
    colour: string,
    look: Pick<Series, 'dashed' | 'bandLabel'> = {},
  ): Series {
    const raw = curveOf(columns, xAxis, name, look.bandLabel ? ['reward_p10', 'reward_p90'] : undefined);
    return {
      key: name,
      label,
      colour,
      runId,
      curve: smoothed(raw, smoothing),
      raw: smoothing > 0 ? raw : undefined,
      ...look,
    };
  }
  const exact = (name: MetricName): Pick<Series, 'curve' | 'raw'> => ({
    curve: curveOf(columns, xAxis, name),
    raw: undefined,
  });
  const best = bestStep === undefined ? -1 : columns.step.indexOf(bestStep);
  const mark = best < 0 ? undefined : { x: columns[xAxis][best], label: 'best' };
  const collapse = collapseOf(curveOf(columns, xAxis, 'entropy'));
  const hasBand = columns.reward_p10.some(Number.isFinite);
  const charts: ChartSpec[] = [
    {
      ...frameOf('programs_text'),
      title: 'Size of the programs',
      mark,
      // A size is exact, and smoothing would show one that no link had.
      series: [
        { ...series('programs_text', 'With the policy', GREEN), ...exact('programs_text') },
        { ...series('programs_baseline', 'Plain build', BLUE, { dashed: true }), ...exact('programs_baseline') },
      ],
    },
    { ...frameOf('executed_reward'), mark, series: [series('executed_reward', 'Whole program', GREEN)] },
    { ...frameOf('command_reward'), mark, series: [series('command_reward', 'Whole subset', GREEN)] },
    {
      ...frameOf('reward_mean', cost),
      title: 'Reward',
      help:
        `${cost.saved} over LLVM's heuristic: on the validation modules as a whole, and per training module. ` +
        (cost.caveat ?? ''),
      mark,
      series: [
        cost.byFunction
          ? series('validation_functions', 'Validation, by function', GREEN)
          : series('validation_linked', 'Validation, linked', GREEN),
        series('validation_total', frameOf('validation_total', cost).title, GREEN, { dashed: true }),
        series('reward_mean', 'Training mean', BLUE, { bandLabel: hasBand ? '10th to 90th percentile' : undefined }),
      ],
    },
    {
      ...frameOf('entropy'),
      help: `${METRICS.entropy.help} Below ${COLLAPSED_ENTROPY}, the policy has all but stopped exploring.`,
      warning: collapse && {
        x: collapse.x,
        text: `Entropy collapsed at step ${collapse.step}: the policy has stopped exploring`,
      },
      series: [
        series('entropy', 'Exact', VIOLET),
        series('approx_entropy', 'approx_entropy', ORANGE, { dashed: true }),
      ],
    },
    {
      ...frameOf('train_total', cost),
      title: 'Training modules',
      help: [`${cost.saved} over this step's training modules.`, ...cost.figures.map(({ help }) => help)].join(' '),
      series: cost.figures.map(({ key, name }, index) => series(`train_${key}`, name, BLUE, { dashed: index > 0 })),
    },
    {
      ...frameOf('reward_min', cost),
      title: 'Median and worst module',
      help: `${METRICS.reward_p50.help} Below it, the step's worst.`,
      series: [series('reward_p50', 'Median', BLUE), series('reward_min', 'Worst', RED)],
    },
    ...SINGLE_METRICS.map((name) => ({ ...frameOf(name), series: [series(name, METRICS[name].title, BLUE)] })),
  ];
  return charts
    .map((chart) => ({ ...chart, series: chart.series.filter(({ curve }) => curve.y.length > 0) }))
    .filter((chart) => chart.series.length > 0);
}
