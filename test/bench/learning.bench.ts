// The learners on the samples. --only cpp,zstd,baselines  --seeds 3  --minutes 5 (or --steps N)  --keep FOLDER
// With the baselines, it also draws docs/images/learning-curves.svg.
import { writeFileSync } from 'node:fs';
import type { StepMetrics } from '../../shared/metrics';
import { quantile } from '../../shared/statistics';
import { curvesFigure } from './curves-figure';
import type { Table } from './table';
import { type ColdRun, coldRun, percent, readFlags, row, sample } from './training';

const GOAL = 0.03;

function compilesToGoal({ metrics }: ColdRun, uncounted = 0): string {
  const reached = metrics.find(({ validation_total = 0 }) => validation_total >= GOAL);
  return reached ? String(reached.compiles - uncounted) : `over ${metrics.at(-1)!.compiles - uncounted}`;
}

export default async function learning(flags: string[]): Promise<Table[]> {
  const { wants, seeds, budget, length, keep } = readFlags(flags, ['cpp', 'zstd', 'baselines'], 5);
  const train = async (names: string[], learner: string) => {
    const corpora = [];
    for (const name of names) corpora.push({ path: await sample(name) });
    const runs = [];
    for (const seed of seeds)
      runs.push(await coldRun(`${names.join('-')}-${learner}-${seed}`, { corpora, learner, seed, ...budget }, keep));
    return runs;
  };
  const credit = wants('cpp') || wants('baselines') ? await train(['leveldb', 're2'], 'credit') : [];
  const zstd = wants('zstd') ? await train(['zstd'], 'credit') : [];
  const megabytes = (value: number) => `${value.toFixed(0)} MB`;
  const peak = (metrics: StepMetrics[]) => Math.max(...metrics.map(({ memory_mb }) => memory_mb!));

  const rows =
    credit.length === 0
      ? []
      : [
          row(
            'LevelDB + RE2: test modules, objects',
            '10% or more',
            credit.map(({ result }) => result.splits.test!.total.reward),
          ),
          row(
            'LevelDB + RE2: test modules, linked',
            '',
            credit.map(({ result }) => result.splits.test!.linked.reward),
          ),
          row(
            'all of LevelDB, linked',
            '9% or more',
            credit.map(({ result }) => result.corpora[0].linked.reward),
          ),
          row(
            'all of RE2, linked',
            '9% or more',
            credit.map(({ result }) => result.corpora[1].linked.reward),
          ),
          row(
            'steps',
            '',
            credit.map(({ metrics }) => metrics.at(-1)!.step),
            String,
          ),
          row(
            'share of CPU time inside clang',
            '',
            credit.map(({ metrics }) => metrics.at(-1)!.clang_cpu_share!),
          ),
          row(
            'peak memory outside clang',
            'under 1 GB',
            credit.map(({ metrics }) => peak(metrics)),
            megabytes,
          ),
          row(
            'the same, in the first half of the steps',
            'as much',
            credit.map(({ metrics }) => peak(metrics.slice(0, metrics.length >> 1))),
            megabytes,
          ),
        ];
  if (zstd.length > 0)
    rows.push(
      row(
        'zstd: test modules',
        'above 0, aiming at 1.5%',
        zstd.map(({ result }) => result.splits.test!.total.reward),
      ),
    );
  const tables: Table[] = [{ title: `credit, ${length} from a cold cache`, rows }];
  if (!wants('baselines')) return tables;

  const byLearner = {
    credit,
    es: await train(['leveldb', 're2'], 'es'),
    ppo: await train(['leveldb', 're2'], 'ppo'),
  };
  const validated = ({ metrics }: ColdRun) => metrics.filter(({ validation_total }) => validation_total !== undefined);
  const fewest = Math.min(
    ...Object.values(byLearner)
      .flat()
      .map(({ metrics }) => metrics.at(-1)!.compiles),
  );
  const bestWithin = (run: ColdRun) =>
    Math.max(
      ...validated(run)
        .filter(({ compiles }) => compiles <= fewest)
        .map((line) => line.validation_total!),
    );
  writeFileSync(
    'docs/images/learning-curves.svg',
    curvesFigure(
      Object.entries(byLearner).map(([name, runs]) => ({
        name,
        lines: runs.map((run) =>
          validated(run).map((line): [number, number] => [line.compiles, line.validation_total!]),
        ),
      })),
      fewest,
    ),
  );
  return [
    ...tables,
    {
      title: 'The three learners on LevelDB + RE2',
      rows: Object.entries(byLearner).map(([name, runs]) => ({
        Learner: name,
        'Compiles to 3% on validation, by seed': runs.map((run) => compilesToGoal(run)).join(', '),
        'Of those, after the warm start': runs.map((run) => compilesToGoal(run, run.metrics[0].compiles)).join(', '),
        [`Best validation within ${fewest} compiles, median`]: percent(quantile(runs.map(bestWithin), 0.5)),
      })),
    },
  ];
}
