import type { MetricName } from '../../shared/metrics';
import type { MetricColumns } from '../../shared/run-summary';
import { type Curve, loggedPoints } from './curve';
import type { XAxisName } from './units';

/** One metric of a run against an x axis, perhaps in a band between two other metrics. */
export function curveOf(
  columns: MetricColumns,
  xAxis: XAxisName,
  name: MetricName,
  band?: [MetricName, MetricName],
): Curve {
  return loggedPoints({
    x: columns[xAxis],
    step: columns.step,
    y: columns[name],
    band: band && { low: columns[band[0]], high: columns[band[1]] },
  });
}
