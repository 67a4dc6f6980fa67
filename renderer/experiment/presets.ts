import { DEFAULT_MINUTES } from '../../shared/run-config';
import { type Settings, SETTINGS, textIn, type Texts, textsOf } from './settings';

export interface Preset {
  title: string;
  help: string;
  settings: Partial<Settings>;
}

export const PRESETS: Preset[] = [
  { title: 'Quick look', help: 'One minute, to see the curves move.', settings: { minutes: 1 } },
  { title: 'Default', help: `${DEFAULT_MINUTES} minutes of per-function credit.`, settings: {} },
  { title: 'Thorough', help: 'Half an hour, for a policy to ship.', settings: { minutes: 30 } },
  {
    title: 'ES, whole corpus',
    help: 'Each perturbation is scored on the whole subset. Best on a few modules.',
    settings: { learner: 'es', sampler: 'whole', steps: 10 },
  },
  { title: 'PPO', help: 'Policy gradient on one reward a compile.', settings: { learner: 'ppo' } },
  { title: 'Register allocation', help: 'Ten minutes of eviction. Best on code built at -O2.', settings: { problem: 'eviction', minutes: 10 } },
];

/** These say where and from what a run starts, not how it learns, so a preset leaves them be. */
const KEPT = ['initialPolicy', 'clang', 'jobs'];

export function withPreset(texts: Texts, preset: Preset): Texts {
  return { ...Object.fromEntries(Object.entries(texts).filter(([key]) => KEPT.includes(key))), ...textsOf(preset.settings) };
}

export function presetOf(texts: Texts): Preset | undefined {
  return PRESETS.find((preset) => {
    const preferred = withPreset(texts, preset);
    return SETTINGS.every(({ key }) => textIn(texts, key) === textIn(preferred, key));
  });
}
