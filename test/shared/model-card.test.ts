import { expect, test } from 'vitest';
import { caveats } from '../../shared/model-card';

const warnsOfLead = ({ problem = 'eviction', layers = [40, 34, 1], ...run }) =>
  caveats({ problem, layers, splits: {}, corpora: [], run: { learner: 'credit', ...run } }).some((line) =>
    line.includes('pretrained eviction policy'),
  );

test("a card warns of the pretrained policy's training code only where the run could have gone on from it", () => {
  expect(warnsOfLead({})).toBe(true);
  expect(warnsOfLead({ layers: [40, 1] })).toBe(false);
  expect(warnsOfLead({ problem: 'priority' })).toBe(false);
  expect(warnsOfLead({ learner: 'es' })).toBe(false);
  expect(warnsOfLead({ initialPolicy: 'mine' })).toBe(false);
});
