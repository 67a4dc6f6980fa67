import * as z from 'zod';
import { describeChoice, type LearnerDescription } from '../../shared/learner-description';
import {
  costOf,
  DEFAULT_PROBLEM,
  OWN_LEARNER,
  PROBLEM_INFO,
  type ProblemName,
  PROBLEMS,
} from '../../shared/problems/registry';
import { commonConfigSchema } from '../../shared/run-config';

/** One field of the form, as a schema describes it. */
export interface Setting {
  /** Such as `seed` or `es.sigma`. */
  key: string;
  /** Absent when every learner has the setting. */
  learner?: string;
  title: string;
  help: string;
  kind: 'choice' | 'switch' | 'integer' | 'number' | 'list' | 'text';
  choices: string[];
  /** Shown in place of `help` while that choice is made. */
  choiceHelp?: Record<string, string>;
  defaultText: string;
}

/** What can be set in a run of one problem, or in a search. */
export interface Catalogue {
  settings: Setting[];
  schemaOf: (learner: string) => z.ZodType;
}

type Described = z.core.JSONSchema.JSONSchema;

const KINDS: Record<string, Setting['kind']> = {
  boolean: 'switch',
  integer: 'integer',
  number: 'number',
  array: 'list',
};
const commonSchema = commonConfigSchema.omit({ corpora: true });

/** Filled before any screen is drawn. */
export const catalogues = {} as Record<ProblemName, Catalogue>;
/** By the name of the learner that searches. */
export const searchCatalogues = new Map<string, Catalogue>();

export function isSearch({ learner }: { learner: string }): boolean {
  return searchCatalogues.has(learner);
}

export function fillCatalogues(learners: LearnerDescription[]): void {
  for (const learner of learners) if (learner.searches) searchCatalogues.set(learner.name, searchCatalogue(learner));
  for (const problem of PROBLEMS) {
    const able = learners.filter(({ problems, searches }) => problems.includes(problem) && !searches);
    // The problem's own learner goes by `credit`, so that the choice holds when the problem changes.
    const offered = able.map((learner) =>
      learner.name === PROBLEM_INFO[problem].ownLearner ? { ...learner, name: OWN_LEARNER } : learner,
    );
    const learner = z
      .enum(
        offered.map(({ name }) => name),
        `This learner cannot learn ${problem}.`,
      )
      .default(OWN_LEARNER)
      .meta({
        title: 'Learner',
        description: 'The method that improves the policy.',
        choiceHelp: Object.fromEntries(offered.map((one) => [one.name, `${describeChoice([one])}.`])),
      });
    const schema = commonSchema.extend({ learner });
    const own = new Map(offered.map(({ name, settings }) => [name, z.fromJSONSchema(settings)]));
    catalogues[problem] = {
      settings: [
        ...settingsIn(z.toJSONSchema(schema, { io: 'input' }), problem),
        ...offered.flatMap(({ name, settings }) => settingsIn(settings, problem, name)),
      ],
      schemaOf: (name) => schema.extend({ [name]: own.get(name) ?? z.unknown() }),
    };
  }
}

/** A search has no splits, no sampler and no network, and so only some of the common settings. */
function searchCatalogue({ name, help, settings }: LearnerDescription): Catalogue {
  const { minutes, steps, seed, initialPolicy, clang, jobs, redis, timeoutSeconds, memoryLimitMb, cache } =
    commonSchema.shape;
  const worded = (field: z.ZodType, description: string, title = field.meta()?.title): z.ZodType =>
    field.meta({ title, description });
  const schema = z.strictObject({
    learner: worded(z.literal(name), `${name} ${help}.`, 'Learner'),
    minutes: worded(minutes, 'Stop after this long. More time finds more.'),
    initialPolicy: worded(
      initialPolicy,
      'An exported plan, or an earlier search’s folder, to go on from. When empty, a build without LTO starts from the built-in policy.',
      'Initial plan',
    ),
    steps,
    seed: worded(seed, 'Fixes every random draw of the search.'),
    clang,
    jobs,
    redis,
    timeoutSeconds: worded(timeoutSeconds, 'A compile that takes longer is killed and costs that trial only.'),
    memoryLimitMb,
    cache,
  });
  return {
    settings: [
      ...settingsIn(z.toJSONSchema(schema, { io: 'input' }), DEFAULT_PROBLEM),
      ...settingsIn(settings, DEFAULT_PROBLEM, name),
    ],
    schemaOf: () => schema.extend({ [name]: z.fromJSONSchema(settings) }),
  };
}

/** Of any problem or search, one for each key. */
export function everySetting(): Setting[] {
  const all = [...Object.values(catalogues), ...searchCatalogues.values()].flatMap(({ settings }) => settings);
  return [...new Map(all.map((setting) => [setting.key, setting])).values()];
}

function settingsIn(schema: Described, problem: ProblemName, learner?: string): Setting[] {
  const { unit } = costOf({ problem });
  return Object.entries((schema.properties ?? {}) as Record<string, Described>).flatMap(([name, field]) => {
    if (field.title === undefined || (field.unit ?? unit) !== unit) return [];
    return {
      key: learner ? `${learner}.${name}` : name,
      learner,
      title: field.title,
      help: field.description ?? '',
      kind: field.enum ? 'choice' : (KINDS[String(field.type)] ?? 'text'),
      choices: field.enum?.map(String) ?? [],
      choiceHelp: field.choiceHelp as Setting['choiceHelp'],
      defaultText: textOf(field.default),
    };
  });
}

export function textOf(value: unknown): string {
  return Array.isArray(value) ? value.join(', ') : String(value ?? '');
}
