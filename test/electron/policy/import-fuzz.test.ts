import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addPolicy } from '../../../electron/library/policy-library';
import { loadPolicy } from '../../../electron/policy/policy-file';
import { Scorer } from '../../../electron/policy/scorer';
import { UserError } from '../../../shared/errors';
import { damagedBytes, damagedJson, FUZZ } from '../../support/damage';
import { tempFolder } from '../../support/temp';

const folder = tempFolder();
const original = (name: string) => readFileSync(path.join('test/fixtures/policies/v1-inlining', name));
const damaged = (bytes: Buffer) =>
  fc.oneof(
    damagedBytes(bytes),
    damagedJson(JSON.parse(String(bytes))).map((value) => JSON.stringify(value)),
  );

function expectAdvice(error: Error, name: string) {
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(name);
}

test('a damaged policy is refused with the name of its file, or can be run', async () => {
  await fc.assert(
    fc.asyncProperty(damaged(original('policy.json')), async (content) => {
      writeFileSync(path.join(folder, 'policy.json'), content);
      const policy = await loadPolicy(folder).catch((error) => expectAdvice(error, 'policy.json'));
      if (policy)
        expect(new Scorer(policy).logit(new Float32Array(policy.features.length).fill(3))).toBeTypeOf('number');
    }),
    FUZZ,
  );
});

test('a damaged model card is refused with the name of its file, or listed', async () => {
  writeFileSync(path.join(folder, 'policy.json'), original('policy.json'));
  await fc.assert(
    fc.asyncProperty(damaged(original('model_card.json')), async (content) => {
      writeFileSync(path.join(folder, 'model_card.json'), content);
      const listed = await addPolicy(folder, 'imported').catch((error) => expectAdvice(error, 'model_card.json'));
      if (listed) expect(listed.card?.run.name).toBeTypeOf('string');
    }),
    { ...FUZZ, numRuns: FUZZ.numRuns / 4 },
  );
});

test('a policy past the size limit is refused unread', async () => {
  truncateSync(path.join(folder, 'policy.json'), 2 ** 36);
  await expect(loadPolicy(folder)).rejects.toThrow('over the limit of 64 MB');
});
