import { expect, test } from 'vitest';
import { presetOf, PRESETS, withPreset } from '../../../renderer/experiment/presets';
import { parseSettings, SETTINGS, textsOf } from '../../../renderer/experiment/settings';
import { planRuns, suggestedValues } from '../../../renderer/experiment/sweep';
import { LEARNERS, runConfigSchema } from '../../../shared/run-config';

const schema = runConfigSchema.omit({ corpora: true });
const setting = (key: string) => SETTINGS.find((candidate) => candidate.key === key)!;

test('every setting of the schema has a field with a line of help', () => {
  // The reward command has a panel of its own.
  const keys = Object.keys(schema.shape).filter((key) => !['version', 'rewardCommand'].includes(key)).flatMap((key) => {
    const learner = LEARNERS.find((name) => name === key);
    return learner ? Object.keys(schema.shape[learner].unwrap().shape).map((name) => `${learner}.${name}`) : [key];
  });
  expect(SETTINGS.filter(({ help }) => help).map(({ key }) => key)).toEqual(keys);
});

test.each(LEARNERS)('every field of %s can be changed, and a clone keeps the change', (learner) => {
  for (const field of SETTINGS.filter((one) => one.key !== 'learner' && (one.learner ?? learner) === learner)) {
    const problem = field.unit === 'spill cost' ? 'eviction' : 'inlining';
    for (const value of suggestedValues(field, { learner })) {
      const { settings, errors } = parseSettings({ learner, problem, [field.key]: value });
      expect(errors).toEqual({});
      expect(textsOf(settings!)[field.key] ?? field.defaultText).toBe(value);
    }
  }
});

test('an empty form is the defaults, and numbers are read as people type them', () => {
  expect(parseSettings({ steps: ' ' }).settings).toEqual(schema.parse({}));
  expect(parseSettings({ minutes: ' .5 ', steps: '1E3', hiddenUnits: '16 x 8', cache: 'false' }).settings)
    .toEqual(schema.parse({ minutes: 0.5, steps: 1000, hiddenUnits: [16, 8], cache: false }));
});

test('a mistake is named beside its field, and a comma is never guessed at', () => {
  const texts = { minutes: '0,5', steps: '2.5', seed: '0x10', testShare: '0.9', hiddenUnits: '8, 0', 'credit.modulesPerStep': '-1' };
  expect(parseSettings(texts).errors).toEqual({
    minutes: expect.stringContaining('no commas'), steps: 'Enter a whole number.', seed: expect.stringContaining('Enter a number'),
    testShare: 'Enter at most 0.45.', hiddenUnits: 'Enter more than 0.', 'credit.modulesPerStep': 'Enter more than 0.',
  });
  expect(parseSettings({ learner: 'es', 'credit.modulesPerStep': '-1' }).errors).toEqual({});
});

test.each(PRESETS)('the preset $title is valid, is recognized, and keeps the initial policy', (preset) => {
  const texts = withPreset({ seed: '7', initialPolicy: '/policy' }, preset);
  expect(parseSettings(texts).settings).toEqual(schema.parse({ ...preset.settings, initialPolicy: '/policy' }));
  expect(presetOf(texts)).toBe(preset);
  expect(presetOf({ ...texts, seed: '7' })).toBeUndefined();
});

test("a sweep crosses seeds and values, and one learner's setting does not multiply another's runs", () => {
  const axes = [{ key: 'learner', values: ['credit', 'es'] }, { key: 'es.modulesPerStep', values: ['2', '3'] }];
  const { runs } = planRuns({ seed: '5' }, axes, 2);
  const labels = ['learner credit', 'learner es, modulesPerStep 2', 'learner es, modulesPerStep 3'];
  expect(runs.map(({ label }) => label)).toEqual([5, 6].flatMap((seed) => labels.map((label) => `${label}, seed ${seed}`)));
  expect(runs[5].settings).toEqual(schema.parse({ learner: 'es', seed: 6, es: { modulesPerStep: 3 } }));
});

test('a sweep says why it cannot be queued', () => {
  expect(planRuns({}, [{ key: 'steps', values: ['1', 'many'] }], 1).error).toMatch(/^Steps many: Enter a number/);
  expect(planRuns({}, [{ key: 'steps', values: [] }], 1).error).toMatch(/^Add a value for Steps/);
  expect(planRuns({}, [{ key: 'steps', values: ['1', '2'] }], 200).error).toMatch(/400 runs.*at most 256/);
  expect(suggestedValues(setting('testShare'), { testShare: '0.4' })).toEqual(['0.2', '0.4']);
});
