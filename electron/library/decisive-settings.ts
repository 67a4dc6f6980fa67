import path from 'node:path';
import { algorithmOf } from '../../shared/problems/registry';
import { commonConfigSchema, learnerSettingsOf, type RunConfig } from '../../shared/run-config';
import { contentHash, MISSING } from '../file-identity';
import { MODEL_FILE, splitSelector, withSelector } from '../policy/tflite/foreign-model';

/** The settings that change no result. */
export const INDIFFERENT_SETTINGS = ['jobs', 'redis', 'cache'];

export type FlatSettings = Record<string, unknown>;

/** What decides a run's result beside its seed, under dotted keys such as `es.sigma`. Unset keys are absent. */
export function decisiveSettings(config: RunConfig, root: string): FlatSettings {
  const learner = algorithmOf(config);
  const { corpora, initialPolicy, ...common } = commonConfigSchema.strip().parse({ ...config, learner });
  const ofCorpora = (values: unknown[]): unknown[] | undefined => (values.some(Boolean) ? values : undefined);
  return flatten({
    ...common,
    ...Object.fromEntries(['seed', ...INDIFFERENT_SETTINGS].map((key) => [key, undefined])),
    corpora: corpora.map((corpus) => corpus.path),
    subset: ofCorpora(corpora.map(({ subset }) => subset?.toSorted())),
    flagRules: ofCorpora(corpora.map(({ flagRules }) => flagRules)),
    initialPolicy: initialPolicy && path.dirname(initialPolicy) === root ? nameOfCopy(initialPolicy) : initialPolicy,
    [learner]: learnerSettingsOf(config),
  });
}

/** The keys whose values are not the same in all of them. */
export function differingKeys(all: readonly FlatSettings[]): string[] {
  const keys = new Set(all.flatMap((settings) => Object.keys(settings)));
  return [...keys].filter((key) => new Set(all.map((settings) => JSON.stringify(settings[key]))).size > 1);
}

/** Each seed of a queued sweep has its own copy of the initial policy or plan, so a copy goes by its contents. */
function nameOfCopy(copy: string): string {
  const { folder, selector } = splitSelector(copy);
  const digests = ['policy.json', 'plan.json', MODEL_FILE].map((file) => contentHash(path.join(folder, file)));
  const digest = digests.find((one) => one !== MISSING);
  return digest ? withSelector(`#${digest.slice(0, 8)}`, selector) : copy;
}

function flatten(values: object, prefix = ''): FlatSettings {
  return Object.fromEntries(
    Object.entries(values).flatMap(([key, value]: [string, unknown]) => {
      if (value === undefined) return [];
      const isGroup = typeof value === 'object' && value !== null && !Array.isArray(value);
      return isGroup ? Object.entries(flatten(value, `${prefix}${key}.`)) : [[prefix + key, value]];
    }),
  );
}
