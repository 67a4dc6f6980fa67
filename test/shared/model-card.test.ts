import { expect, test } from 'vitest';
import { caveats } from '../../shared/model-card';

const warnsOfOrigin = ({ problem = 'eviction', layers = [40, 34, 1], ...run }) =>
  caveats({ problem, layers, splits: {}, corpora: [], run: { learner: 'credit', ...run } }).some((line) =>
    line.includes('pretrained eviction policy'),
  );

test("a card warns of the pretrained policy's training code only where the run could have gone on from it", () => {
  expect(warnsOfOrigin({})).toBe(true);
  expect(warnsOfOrigin({ layers: [40, 1] })).toBe(false);
  expect(warnsOfOrigin({ layers: [40, 8, 1] })).toBe(false);
  expect(warnsOfOrigin({ problem: 'priority' })).toBe(false);
  expect(warnsOfOrigin({ learner: 'es' })).toBe(false);
  expect(warnsOfOrigin({ initialPolicy: 'mine' })).toBe(false);
});
