import type * as z from 'zod';
import { algorithmOf, DEFAULT_PROBLEM, OWN_LEARNER, type ProblemName } from '../../shared/problems/registry';
import { shownAddress } from '../../shared/redis-url';
import { learnerSettingsOf, type RunConfig } from '../../shared/run-config';
import { type Catalogue, catalogues, searchCatalogues, type Setting, textOf } from './catalogue';
import { parseReward, rewardTexts } from './reward-settings';

export type Settings = Omit<RunConfig, 'corpora'>;
/** What the user typed, by a setting's key. A setting that is absent or empty takes its default. */
export type Texts = Record<string, string>;

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export function problemIn({ problem }: Texts): ProblemName {
  return (problem as ProblemName) || DEFAULT_PROBLEM;
}

function catalogueOf(texts: Texts): Catalogue {
  return searchCatalogues.get(texts.learner) ?? catalogues[problemIn(texts)];
}

/** Those of every learner of the problem that the texts choose, or else those of their search. */
export function allSettings(texts: Texts): Setting[] {
  return catalogueOf(texts).settings;
}

export function settingsFor(learner: string, texts: Texts): Setting[] {
  return allSettings(texts).filter((setting) => (setting.learner ?? learner) === learner);
}

export function settingOf(texts: Texts, key: string): Setting | undefined {
  return allSettings(texts).find((setting) => setting.key === key);
}

export function textIn(texts: Texts, key: string): string {
  return texts[key]?.trim() || (settingOf(texts, key)?.defaultText ?? '');
}

/** The settings that differ from their defaults. */
export function textsOf(settings: Partial<Settings>): Texts {
  const { problem = DEFAULT_PROBLEM, learner: named = OWN_LEARNER } = settings;
  const learner =
    algorithmOf({ ...settings, problem, learner: named }) ===
    algorithmOf({ ...settings, problem, learner: OWN_LEARNER })
      ? OWN_LEARNER
      : named;
  const values = { ...settings, learner, [learner]: learnerSettingsOf({ ...settings, learner: named }) };
  const entries = allSettings({ problem, learner }).flatMap(({ key, defaultText }) => {
    const value = key
      .split('.')
      .reduce<unknown>((group, name) => (group as Record<string, unknown> | undefined)?.[name], values);
    return value === undefined || textOf(value) === defaultText ? [] : [[key, textOf(value)]];
  });
  const tests = settings.testCorpora?.length ? { testCorpora: settings.testCorpora.join('\n') } : undefined;
  const moved = settings.trainOn?.length ? { trainOn: settings.trainOn.join('\n') } : undefined;
  return { ...(Object.fromEntries(entries) as Texts), ...tests, ...moved, ...rewardTexts(settings.rewardCommand) };
}

/** The form keeps one folder a line. */
export function testCorporaIn({ testCorpora = '' }: Texts): string[] {
  return testCorpora.split('\n').filter(Boolean);
}

/** What a draft may keep in the browser's storage. */
export function withoutPassword(texts: Texts): Texts {
  return { ...texts, ...(texts.redis && { redis: shownAddress(texts.redis) }) };
}

function valueOf({ kind }: Setting, text: string): unknown {
  const numberOf = (word: string): number => (NUMBER.test(word) ? Number(word) : NaN);
  if (kind === 'switch') return text === 'true';
  if (kind === 'list')
    return text
      .split(/[\s,x×]+/)
      .filter(Boolean)
      .map(numberOf);
  return kind === 'integer' || kind === 'number' ? numberOf(text) : text;
}

function explain(issue: z.core.$ZodIssue): string {
  const unit = 'origin' in issue && issue.origin === 'array' ? ' values' : '';
  if (issue.code === 'too_small') return `Enter ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${unit}.`;
  if (issue.code === 'too_big') return `Enter ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}${unit}.`;
  if (issue.code !== 'invalid_type') return issue.message;
  return issue.expected === 'int' ? 'Enter a whole number.' : 'Enter a number, such as 2000 or 0.25, with no commas.';
}

export interface ParsedSettings {
  /** Absent when there are errors. */
  settings?: Settings;
  /** By a setting's key. */
  errors: Texts;
}

/** The other learners' settings are left out: the form hides them, so a mistake there could not be seen. */
export function parseSettings(texts: Texts): ParsedSettings {
  const shared: Record<string, unknown> = {};
  const own: Record<string, unknown> = {};
  const learner = textIn(texts, 'learner');
  for (const setting of settingsFor(learner, texts)) {
    const text = texts[setting.key]?.trim();
    if (text) (setting.learner ? own : shared)[setting.key.replace(`${learner}.`, '')] = valueOf(setting, text);
  }
  if (texts.testCorpora) shared.testCorpora = testCorporaIn(texts);
  if (texts.trainOn) shared.trainOn = texts.trainOn.split('\n');
  const { rewardCommand, errors } = parseReward(texts);
  if (rewardCommand && shared.sampler !== 'whole')
    errors.sampler = 'A reward command costs a whole subset, so choose whole.';
  const parsed = catalogueOf(texts)
    .schemaOf(learner)
    .safeParse({ ...shared, [learner]: own, ...(rewardCommand && { rewardCommand }) });
  if (parsed.success)
    return Object.keys(errors).length > 0 ? { errors } : { settings: parsed.data as Settings, errors };
  const keyOf = (issue: z.core.$ZodIssue): string => issue.path.filter((part) => typeof part === 'string').join('.');
  return {
    errors: { ...errors, ...Object.fromEntries(parsed.error.issues.map((issue) => [keyOf(issue), explain(issue)])) },
  };
}
