import type { Preset } from '../../shared/problems/problem-info';
import { OWN_LEARNER, PROBLEM_INFO } from '../../shared/problems/registry';
import { DEFAULT_MINUTES } from '../../shared/run-config';
import type { RewardKind } from './reward-settings';
import { allSettings, textIn, type Texts, textsOf } from './settings';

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
  ...Object.values(PROBLEM_INFO).flatMap(({ presets = [] }) => presets),
];

/** These say where and from what a run starts, not how it learns, so a preset leaves them be. */
const KEPT = ['initialPolicy', 'clang', 'jobs'];

export function withPreset(texts: Texts, preset: Preset): Texts {
  return {
    ...Object.fromEntries(Object.entries(texts).filter(([key]) => KEPT.includes(key))),
    ...textsOf(preset.settings),
  };
}

export function presetOf(texts: Texts): Preset | undefined {
  return PRESETS.find((preset) => {
    const preferred = withPreset(texts, preset);
    return allSettings(texts).every(({ key }) => textIn(texts, key) === textIn(preferred, key));
  });
}

/** A command scores the whole subset at once, which ES is made for. Going back to the built-in reward undoes that choice. */
export function withReward(texts: Texts, kind: RewardKind): Texts {
  const {
    'reward.samplerBefore': sampler = texts.sampler ?? '',
    'reward.learnerBefore': learner = texts.learner ?? '',
    ...rest
  } = texts;
  if (kind === 'built-in') return { ...rest, 'reward.kind': kind, sampler, ...(texts.learner === 'es' && { learner }) };
  return {
    ...rest,
    'reward.kind': kind,
    'reward.command': texts['reward.command'] || (kind === 'traces' ? 'basic_block_trace_model' : ''),
    'reward.samplerBefore': sampler,
    'reward.learnerBefore': learner,
    sampler: 'whole',
    ...(textIn(texts, 'learner') === OWN_LEARNER && { learner: 'es' }),
  };
}
