import { expect, test } from 'vitest';
import type { Report } from '../../../shared/report/report';
import { shellAgent } from '../../support/agents';
import { followAgentsPage } from '../../support/agents-page';
import { whittleOk } from '../../support/cli';
import { optionalProgram } from '../../support/tools';

const python = await optionalProgram('python3');

test.skipIf(!python)(
  "the manual's commands lead from an idea in Python to a LaTeX table",
  async () => {
    const { cwd, read } = await followAgentsPage(2, { 'credit,es,ppo --seeds 3': 'es --seeds 2' });
    expect(read('trace.csv')).toMatch(/^corpus,module,decision/);
    expect(read('table.tex')).toMatch(/Held-out project: re2[^]*\nes & 2 & .*\\pm.*\nrare callees & 1 & /);
    expect(read('table.tex')).toContain('cannot check that it was held out');

    // Under seed 0 this never inlines, and under seed 1 always.
    await whittleOk(['score', 'sweep', '--name', 'coin', '--policy-command', `${shellAgent('echo $1')} {seed}`], {
      cwd,
    });
    const { tables }: Report = JSON.parse(await whittleOk(['report', 'sweep', '--objects', '--json'], { cwd }));
    const [es, coin, idea] = tables[0].rows;
    expect(coin.runs.map(({ seed }) => seed)).toEqual([0, 1]);
    expect(coin.runs[0].saving).not.toBe(coin.runs[1].saving);
    for (const { difference, saving } of [coin, idea])
      expect(difference).toMatchObject({ pairs: 2, mean: expect.closeTo(saving.mean - es.saving.mean, 9) });
  },
  400_000,
);
