import * as z from 'zod';
import { PROBLEM_INFO, type ProblemName } from '../../shared/problems/registry';
import { type LearnerName, LEARNERS, type RunConfig, runConfigSchema } from '../../shared/run-config';
import { parseReward, rewardTexts } from './reward-settings';

export type Settings = Omit<RunConfig, 'corpora'>;
/** What the user typed, by a setting's key. A setting that is absent or empty takes its default. */
export type Texts = Record<string, string>;

/** One field of the form, as the config's schema describes it. */
export interface Setting {
  /** Such as `seed` or `es.sigma`. */
  key: string;
  /** Absent when every learner has the setting. */
  learner?: LearnerName;
  /** Present when it serves only the problems whose cost is in this unit. */
  unit?: string;
  title: string;
  help: string;
  kind: 'choice' | 'switch' | 'integer' | 'number' | 'list' | 'text';
  choices: string[];
  defaultText: string;
}

type Described = z.core.JSONSchema.JSONSchema;

const KINDS: Record<string, Setting['kind']> = { boolean: 'switch', integer: 'integer', number: 'number', array: 'list' };
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const settingsSchema = runConfigSchema.omit({ corpora: true });

function settingsOf(schema: Described, learner?: LearnerName): Setting[] {
  return Object.entries((schema.properties ?? {}) as Record<string, Described>).flatMap(([name, field]): Setting[] => {
    const owner = learner ? undefined : LEARNERS.find((candidate) => candidate === name);
    if (owner) return settingsOf(field, owner);
    if (field.title === undefined) return [];
    return [{
      key: learner ? `${learner}.${name}` : name,
      learner,
      unit: field.unit as string | undefined,
      title: field.title,
      help: field.description ?? '',
      kind: field.enum ? 'choice' : (KINDS[String(field.type)] ?? 'text'),
      choices: field.enum?.map(String) ?? [],
      defaultText: textOf(field.default),
    }];
  });
}

export const SETTINGS = settingsOf(z.toJSONSchema(settingsSchema, { io: 'input' }));

export function settingsFor(learner: string, problem = 'inlining'): Setting[] {
  const { unit } = PROBLEM_INFO[problem as ProblemName];
  return SETTINGS.filter((setting) => (setting.learner ?? learner) === learner && (setting.unit ?? unit) === unit);
}

function textOf(value: unknown): string {
  return Array.isArray(value) ? value.join(', ') : String(value ?? '');
}

export function textIn(texts: Texts, key: string): string {
  return texts[key]?.trim() || (SETTINGS.find((setting) => setting.key === key)?.defaultText ?? '');
}

/** The settings that differ from their defaults. */
export function textsOf(settings: Partial<Settings>): Texts {
  const entries = SETTINGS.flatMap(({ key, defaultText }) => {
    const value = key.split('.').reduce<unknown>((group, name) => (group as Record<string, unknown> | undefined)?.[name], settings);
    return value === undefined || textOf(value) === defaultText ? [] : [[key, textOf(value)]];
  });
  return { ...Object.fromEntries(entries) as Texts, ...rewardTexts(settings.rewardCommand) };
}

function valueOf({ kind }: Setting, text: string): unknown {
  const numberOf = (word: string): number => (NUMBER.test(word) ? Number(word) : NaN);
  if (kind === 'switch') return text === 'true';
  if (kind === 'list') return text.split(/[\s,x×]+/).filter(Boolean).map(numberOf);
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
  for (const setting of settingsFor(learner, textIn(texts, 'problem'))) {
    const text = texts[setting.key]?.trim();
    if (text) (setting.learner ? own : shared)[setting.key.replace(`${learner}.`, '')] = valueOf(setting, text);
  }
  const { rewardCommand, errors } = parseReward(texts);
  if (rewardCommand && shared.sampler !== 'whole') errors.sampler = 'A reward command costs a whole subset, so choose whole.';
  const parsed = settingsSchema.safeParse({ ...shared, [learner]: own, ...(rewardCommand && { rewardCommand }) });
  if (parsed.success) return Object.keys(errors).length > 0 ? { errors } : { settings: parsed.data, errors };
  const keyOf = (issue: z.core.$ZodIssue): string => issue.path.filter((part) => typeof part === 'string').join('.');
  return { errors: { ...errors, ...Object.fromEntries(parsed.error.issues.map((issue) => [keyOf(issue), explain(issue)])) } };
}
