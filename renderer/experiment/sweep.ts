import { cross, range } from 'd3-array';
import { MAX_SWEEP_RUNS } from '../../shared/run-summary';
import type { Setting } from './catalogue';
import { REWARD_FIELDS, type RewardField } from './reward-settings';
import { parseSettings, settingOf, type Settings, textIn, type Texts } from './settings';

/** A setting and the values to try. */
export interface Axis {
  key: string;
  values: string[];
}

export interface PlannedRun {
  /** What sets the run apart, such as "sigma 0.1, seed 2". Empty for a single run. */
  label: string;
  settings: Settings;
}

export interface Plan {
  runs: PlannedRun[];
  /** Why there are no runs. */
  error?: string;
}

/** Both ways for a switch, every choice, and a number with its half and its double. */
export function suggestedValues({ key, kind, choices }: Setting, texts: Texts): string[] {
  const text = textIn(texts, key);
  if (kind === 'choice') return choices;
  if (kind === 'switch') return ['true', 'false'];
  if (kind === 'text' || text === '') return text ? [text] : [];
  const scaled = (factor: number): string =>
    text
      .split(/[\s,]+/)
      .map((word) => Number(word) * factor)
      .map((value) => (kind === 'number' ? value : Math.ceil(value)))
      .join(', ');
  const isValid = (value: string): boolean => parseSettings({ ...texts, [key]: value }).errors[key] === undefined;
  return [...new Set([0.5, 1, 2].map(scaled))].filter(isValid);
}

/** Every combination of the axes' values, seed by seed, so that a sweep cut short has still tried each one. */
export function planRuns(texts: Texts, axes: readonly Axis[], seeds: number): Plan {
  const titleOf = (key: string): string => settingOf(texts, key)?.title ?? REWARD_FIELDS[key as RewardField] ?? key;
  const empty = axes.find(({ values }) => values.length === 0);
  if (empty) return { runs: [], error: `Add a value for ${titleOf(empty.key)}, or stop varying it.` };
  const idle = axes.find(({ key }) => !appliesTo(key, learnersIn(texts, axes)));
  if (idle) {
    const [learner, name] = idle.key.split('.');
    return {
      runs: [],
      error: `${name} is a setting of ${learner}, which no run uses. Choose that learner, or stop varying it.`,
    };
  }
  const count = axes.reduce((product, { values }) => product * values.length, seeds);
  if (count > MAX_SWEEP_RUNS)
    return { runs: [], error: `That makes ${count} runs. A sweep has at most ${MAX_SWEEP_RUNS}.` };

  let combinations: Texts[] = [{}];
  for (const { key, values } of axes)
    combinations = combinations.flatMap((rest) => values.map((value) => ({ ...rest, [key]: value })));

  const variants = new Map<string, PlannedRun>();
  for (const combination of combinations) {
    const { settings, errors } = parseSettings({ ...texts, ...combination });
    if (!settings) {
      const [key, error] = Object.entries(errors)[0];
      return { runs: [], error: `${titleOf(key)}${key in combination ? ` ${combination[key]}` : ''}: ${error}` };
    }
    // One learner's setting does not vary another learner's run.
    const label = Object.entries(combination)
      .filter(([key]) => appliesTo(key, [settings.learner]))
      .map(([key, value]) => `${key.split('.').at(-1)} ${value}`);
    variants.set(JSON.stringify(settings), { label: label.join(', '), settings });
  }
  const runs = cross(range(seeds), [...variants.values()], (offset, { label, settings }) => {
    const seed = settings.seed + offset;
    return { label: [label, seeds > 1 && `seed ${seed}`].filter(Boolean).join(', '), settings: { ...settings, seed } };
  });
  return { runs };
}

function appliesTo(key: string, learners: string[]): boolean {
  return !key.includes('.') || learners.includes(key.split('.')[0]);
}

export function learnersIn(texts: Texts, axes: readonly Axis[]): string[] {
  return axes.find(({ key }) => key === 'learner')?.values ?? [textIn(texts, 'learner')];
}
