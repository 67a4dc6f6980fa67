import path from 'node:path';
import { expect, test } from 'vitest';
import { followAgentsPage } from '../support/agents-page';
import { researchPython } from './environment.js';

test("the manual's whole page runs, with Stable-Baselines3's PPO as a row of the table", async () => {
  const smaller = { '--decisions 100000': '--decisions 1' };
  const { read } = await followAgentsPage(3, smaller, [path.dirname(researchPython())]);
  for (const row of ['flips & 3', 'es & 3', 'ppo & 3', 'SB3 PPO & 3', 'rare callees & 1'])
    expect(read('table.tex')).toContain(`\n${row} & `);
});
