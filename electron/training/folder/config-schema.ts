import * as z from 'zod';
import type { LearnerDescription } from '../../../shared/learner-description';
import {
  algorithmOf,
  BY_FUNCTION_PROBLEM,
  OWN_LEARNER,
  PROBLEM_INFO,
  PROBLEMS,
} from '../../../shared/problems/registry';
import { commonConfigSchema, NO_POLICY, type RunConfig } from '../../../shared/run-config';
import { validate } from '../../files';
import { methodOf, methods, searcherOf } from '../../problems/learner-registry';

export const LEARNERS = [OWN_LEARNER, ...methods.map(({ name }) => name)];

const own = methods.filter(({ name }) =>
  PROBLEMS.some((problem) =>
    [false, true].some((profiled) => algorithmOf({ problem, profiled, learner: OWN_LEARNER }) === name),
  ),
);
/** One config may serve several problems, so `credit` takes the settings of every learner that it can stand for. */
const creditSettings = z.strictObject(
  Object.fromEntries(
    own.flatMap(({ settings }) => Object.keys(settings.shape)).map((key) => [key, z.unknown().optional()]),
  ),
);

/** The keys of a config file, where each learner's settings lie under its name. Flags may yet change the learner. */
export const configFileSchema = commonConfigSchema.extend({
  learner: z.enum(LEARNERS).default(OWN_LEARNER),
  ...(Object.fromEntries(methods.map(({ name, settings }) => [name, settings.optional()])) as object),
  ...({ [OWN_LEARNER]: creditSettings.optional() } as object),
});

/** `RUN/config.json`. It fills in the settings of the run's learner. */
export const runConfigSchema = configFileSchema.transform((config, context): RunConfig => {
  const { name, settings, supports, needsProfile, faultIn } = methodOf(config);
  const { problem, learner } = config;
  if (supports?.(problem) === false) {
    context.addIssue({
      code: 'custom',
      path: ['learner'],
      message: `${name} cannot learn ${problem}. Choose ${learnersFor(problem).join(' or ')}`,
    });
  }
  if (needsProfile && !config.profiled)
    context.addIssue({
      code: 'custom',
      path: ['learner'],
      message: `${name} needs a profiled corpus. Make one with "whittle corpus profile"`,
    });
  if (config.programs && !searcherOf(config))
    context.addIssue({
      code: 'custom',
      path: ['programs'],
      message: 'only a search chooses among programs. Leave it out',
    });
  if (config.testCorpora?.length && searcherOf(config))
    context.addIssue({
      code: 'custom',
      path: ['testCorpora'],
      message: "a search's plan is for its own programs, so it has no test corpus. Leave it out, or train a policy",
    });
  for (const key of ['features', 'vocabulary'] as const) {
    if (config[key] !== undefined && searcherOf(config))
      context.addIssue({ code: 'custom', path: [key], message: 'a search reads no features. Leave it out' });
  }
  if (config.trainOn?.length && searcherOf(config))
    context.addIssue({ code: 'custom', path: ['trainOn'], message: 'a search holds no module out. Leave it out' });
  for (const [key, message] of config.profiled ? faultsOnProfile(config) : [])
    context.addIssue({ code: 'custom', path: [key], message });
  const groups = config as Record<string, unknown>;
  const isOwn = name === algorithmOf({ ...config, learner: OWN_LEARNER });
  const filled = settings
    .loose()
    .safeParse(groups[learner] ?? groups[name] ?? (isOwn ? groups[OWN_LEARNER] : undefined) ?? {});
  for (const issue of filled.error?.issues ?? [])
    context.addIssue({ ...issue, path: [learner, ...issue.path] } as never);
  const fault = filled.data && faultIn?.(filled.data, config);
  if (fault) context.addIssue({ code: 'custom', path: [learner, fault.key], message: fault.message });
  const kept = Object.entries(filled.data ?? {}).filter(([key]) => learner === OWN_LEARNER || key in settings.shape);
  const start = config.initialPolicy === NO_POLICY && { initialPolicy: undefined };
  return { ...config, ...start, [learner]: Object.fromEntries(kept) };
});

function faultsOnProfile({ problem, sampler, testCorpora, rewardCommand, mode }: RunConfig): [string, string][] {
  const faults = {
    problem: !PROBLEM_INFO[problem].profiled && `a profiled corpus is past ${problem}. Choose ${BY_FUNCTION_PROBLEM}`,
    sampler: sampler !== 'whole' && 'the hot functions of a profiled corpus are trained on together. Choose whole',
    testCorpora:
      testCorpora?.length && 'a profiled corpus tunes its own program, so it has no test corpus. Leave it out',
    rewardCommand: rewardCommand && 'a profiled corpus is judged by its workload. Leave it out',
    mode: mode === 'development' && 'a model inside clang cannot choose by function. Leave it out',
  };
  return Object.entries(faults).filter((fault): fault is [string, string] => Boolean(fault[1]));
}

function learnersFor(problem: RunConfig['problem']): string[] {
  return methods
    .filter(({ supports, needsProfile }) => !needsProfile && (supports?.(problem) ?? true))
    .map(({ name }) => name);
}

export function describeLearners(): LearnerDescription[] {
  return methods
    .filter(({ needsProfile }) => !needsProfile)
    .map(({ name, help, settings }) => ({
      name,
      help,
      searches: searcherOf({ learner: name }) !== undefined,
      problems: PROBLEMS.filter((problem) => learnersFor(problem).includes(name)),
      settings: z.toJSONSchema(settings, { io: 'input' }),
    }));
}

export function checkedConfig(config: unknown): RunConfig {
  return validate(config, runConfigSchema, 'the settings');
}
