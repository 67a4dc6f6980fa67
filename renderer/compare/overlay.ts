import { groups } from 'd3-array';
import type { MetricName } from '../../shared/metrics';
import type { Cost } from '../../shared/problems/problem-info';
import type { MetricColumns, RunSummary } from '../../shared/run-summary';
import type { ChartSpec, Series } from '../charts/chart-model';
import type { ChartSettings } from '../charts/chart-view';
import { meanCurve, smoothed } from '../charts/curve';
import { collapseOf, frameOf } from '../charts/metric-charts';
import { curveOf } from '../charts/run-curve';
import { plural } from '../ui/format';

/** What is drawn as one curve: a run, or the mean of runs that differ only in seed. */
export interface Entry {
  label: string;
  /** That of the first run. */
  colour: string;
  /** An earlier entry has its colour. */
  dashed?: true;
  runIds: string[];
}

type Named = Pick<RunSummary, 'id' | 'name' | 'colour' | 'groupKey' | 'last'>;

/** The words that all the names begin with, less a last word that only announces the seed. */
function sharedName(names: string[]): string {
  const [first, ...others] = names.map((name) => name.split(/\b|(?=_)/));
  const differing = first.findIndex((word, index) => others.some((words) => words[index] !== word));
  const shared = (differing < 0 ? first : first.slice(0, differing)).join('');
  return shared.replace(/([\s,·(_-]+seed)?[\s,·(=_-]*$/i, '') || names[0];
}

export function entriesOf(runs: readonly Named[], groupSeeds: boolean): Entry[] {
  // A seed that has yet to log a step is in no mean.
  const seeds = groups(runs, (run) => (groupSeeds && run.last.step !== undefined ? run.groupKey : run.id));
  return seeds.map(([, group], index) => ({
    label: group.length === 1 ? group[0].name : `${sharedName(group.map((run) => run.name))}, mean of ${group.length}`,
    colour: group[0].colour,
    ...(seeds.slice(0, index).some(([, [{ colour }]]) => colour === group[0].colour) && { dashed: true }),
    runIds: group.map((run) => run.id),
  }));
}

type Columns = Record<string, MetricColumns | undefined>;

export function overlayChart(
  name: MetricName,
  entries: readonly Entry[],
  columns: Columns,
  settings: ChartSettings,
  cost?: Cost,
): ChartSpec {
  const collapsed: string[] = [];
  const meanless: string[] = [];
  const series = entries.flatMap(({ label, colour, dashed, runIds }): Series[] => {
    const raw = runIds.flatMap((id) => (columns[id] ? [curveOf(columns[id], settings.xAxis, name)] : []));
    if (raw.length < runIds.length || raw.every(({ y }) => y.length === 0)) return [];
    if (name === 'entropy' && raw.some(collapseOf)) collapsed.push(label);
    const curves = raw.map((curve) => smoothed(curve, settings.smoothing));
    const drawn =
      runIds.length === 1
        ? { curve: curves[0], runId: runIds[0] }
        : { curve: meanCurve(curves), bandLabel: 'lowest to highest' };
    if (drawn.curve.y.length > 0) return [{ key: runIds[0], label, colour, dashed, ...drawn }];
    meanless.push(label);
    return [];
  });
  const text =
    warningAbout('Entropy collapsed in', collapsed) ?? warningAbout('No step is shared by all seeds of', meanless);
  return { ...frameOf(name, cost), series, warning: text === undefined ? undefined : { text } };
}

function warningAbout(fault: string, labels: string[]): string | undefined {
  if (labels.length === 0) return undefined;
  return `${fault} ${labels.length === 1 ? labels[0] : plural(labels.length, 'curve')}`;
}
