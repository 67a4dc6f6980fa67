import { expect, test } from 'vitest';
import { listOfSites, tableOfSites } from '../../../electron/rollouts/call-sites';

test.each([undefined, 'a.c:3'])('a table holds each name once, and gives the sites back (location %s)', (location) => {
  const sites = [
    { caller: 'main', callee: 'help' },
    { caller: 'help', callee: 'leaf', location },
    { caller: 'main', callee: 'leaf' },
  ];
  const table = tableOfSites(sites);
  expect(table.names.toSorted()).toEqual(['help', 'leaf', 'main']);
  expect(listOfSites(table)).toEqual(sites);
});
