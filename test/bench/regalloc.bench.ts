// Register allocation with no profile, at -O2. --only eviction,priority  --seeds 3  --minutes 3 (or --steps N)  --keep FOLDER
import type { RunResult } from '../../shared/run-records';
import type { Table } from './table';
import { coldRun, readFlags, row, sample } from './training';

export default async function regalloc(flags: string[]): Promise<Table[]> {
  const { wants, seeds, budget, length, keep } = readFlags(flags, ['eviction', 'priority'], 3);
  const corpora = [{ path: await sample('mujs', 'O2') }, { path: await sample('cmark', 'O2') }];
  const tables = [];
  for (const problem of (['eviction', 'priority'] as const).filter(wants)) {
    const results: RunResult[] = [];
    for (const seed of seeds)
      results.push((await coldRun(`${problem}-${seed}`, { corpora, problem, seed, ...budget }, keep)).result);
    const figure = (of: (result: RunResult) => number) => results.map(of);
    const rows = [
      row(
        'test modules, as whittle cc builds them',
        '2% or more',
        figure(({ chosen }) => chosen!.reward),
      ),
      row(
        'test modules, the network alone',
        '',
        figure(({ splits }) => splits.test!.total.reward),
      ),
      row(
        'training modules, the network alone',
        '',
        figure(({ splits }) => splits.train!.total.reward),
      ),
    ];
    tables.push({ title: `Spill cost saved by ${problem} on MuJS and cmark, ${length} from a cold cache`, rows });
  }
  return tables;
}
