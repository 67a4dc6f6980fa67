import { expect, test } from 'vitest';
import { methods } from '../../../electron/problems/learner-registry';
import { runConfigSchema } from '../../../electron/training/folder/config-schema';
import { presetOf, PRESETS, withPreset } from '../../../renderer/experiment/presets';
import { parseSettings, settingOf, settingsFor, textsOf } from '../../../renderer/experiment/settings';
import { planRuns, suggestedValues } from '../../../renderer/experiment/sweep';
import { commonConfigSchema } from '../../../shared/run-config';
import '../../support/catalogues';

const schema = {
  parse(settings) {
    const { corpora, ...rest } = runConfigSchema.parse({ ...settings, corpora: [{ path: '/c' }] });
    return rest;
  },
};
const setting = (key: string) => settingOf({}, key)!;
const CHOICES = [
  ['inlining', 'credit', 'flips'],
  ['eviction', 'credit', 'function-es'],
  ['inlining', 'es', 'es'],
  ['priority', 'ppo', 'ppo'],
  ['priority', 'trust-region', 'trust-region'],
  ['inlining', 'weighted-imitation', 'weighted-imitation'],
];

test.each(CHOICES)(
  'for %s, %s has a field with a line of help for each setting of %s',
  (problem, learner, algorithm) => {
    const inOwnPanels = ['corpora', 'testCorpora', 'trainOn', 'programs', 'profiled', 'rewardCommand'];
    const hidden = ['version', ...inOwnPanels, ...(problem === 'inlining' ? [] : ['objective', 'vocabulary'])];
    const own = Object.keys(methods.find(({ name }) => name === algorithm)!.settings.shape).map(
      (key) => `${learner}.${key}`,
    );
    expect(
      settingsFor(learner, { problem })
        .filter(({ help }) => help)
        .map(({ key }) => key),
    ).toEqual([...Object.keys(commonConfigSchema.shape).filter((key) => !hidden.includes(key)), ...own]);
  },
);

test.each(CHOICES)('for %s, every field of %s can be changed, and a clone keeps the change', (problem, learner) => {
  for (const field of settingsFor(learner, { problem }).filter(({ key }) => key !== 'learner')) {
    for (const value of suggestedValues(field, { learner, problem })) {
      const { settings, errors } = parseSettings({ learner, problem, [field.key]: value });
      expect(errors).toEqual({});
      expect(textsOf(settings!)[field.key] ?? field.defaultText).toBe(value);
    }
  }
});

test("credit and the name of the problem's own learner share their settings", () => {
  expect(schema.parse({ learner: 'flips', credit: { anchor: 3, sigma: 1 } }).flips).toEqual(
    schema.parse({ credit: { anchor: 3 } }).credit,
  );
  expect(schema.parse({ flips: { anchor: 3 } }).credit.anchor).toBe(3);
  expect(textsOf(schema.parse({ learner: 'flips', flips: { anchor: 3 } }))).toEqual({ 'credit.anchor': '3' });
  expect(() => schema.parse({ learner: 'flips', problem: 'eviction' })).toThrow('Choose function-es or es or ppo');
  expect(() => schema.parse({ credit: { anchr: 3 } })).toThrow('anchr');
  expect(() => schema.parse({ credit: { anchor: -1 } })).toThrow('anchor');
});

test('an empty form is the defaults, and numbers are read as people type them', () => {
  expect(parseSettings({ steps: ' ' }).settings).toEqual(schema.parse({}));
  expect(parseSettings({ minutes: ' .5 ', steps: '1E3', hiddenUnits: '16 x 8', cache: 'false' }).settings).toEqual(
    schema.parse({ minutes: 0.5, steps: 1000, hiddenUnits: [16, 8], cache: false }),
  );
});

test('a mistake is named beside its field, and a comma is never guessed at', () => {
  const texts = {
    minutes: '0,5',
    steps: '2.5',
    seed: '0x10',
    testShare: '0.9',
    hiddenUnits: '8, 0',
    'credit.modulesPerStep': '-1',
  };
  expect(parseSettings(texts).errors).toEqual({
    minutes: expect.stringContaining('no commas'),
    steps: 'Enter a whole number.',
    seed: expect.stringContaining('Enter a number'),
    testShare: 'Enter at most 0.45.',
    hiddenUnits: 'Enter more than 0.',
    'credit.modulesPerStep': 'Enter more than 0.',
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
  const axes = [
    { key: 'learner', values: ['credit', 'es'] },
    { key: 'es.modulesPerStep', values: ['2', '3'] },
  ];
  const { runs } = planRuns({ seed: '5' }, axes, 2);
  const labels = ['learner credit', 'learner es, modulesPerStep 2', 'learner es, modulesPerStep 3'];
  expect(runs.map(({ label }) => label)).toEqual(
    [5, 6].flatMap((seed) => labels.map((label) => `${label}, seed ${seed}`)),
  );
  expect(runs[5].settings).toEqual(schema.parse({ learner: 'es', seed: 6, es: { modulesPerStep: 3 } }));
});

test('a sweep says why it cannot be queued', () => {
  expect(planRuns({}, [{ key: 'steps', values: ['1', 'many'] }], 1).error).toMatch(/^Steps many: Enter a number/);
  expect(planRuns({}, [{ key: 'steps', values: [] }], 1).error).toMatch(/^Add a value for Steps/);
  expect(planRuns({}, [{ key: 'steps', values: ['1', '2'] }], 200).error).toMatch(/400 runs.*at most 256/);
  expect(planRuns({}, [{ key: 'es.sigma', values: ['1'] }], 1).error).toMatch(
    /^sigma is a setting of es, which no run/,
  );
  expect(suggestedValues(setting('testShare'), { testShare: '0.4' })).toEqual(['0.2', '0.4']);
});
