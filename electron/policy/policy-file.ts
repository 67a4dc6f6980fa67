import { stat } from 'node:fs/promises';
import path from 'node:path';
// The launcher reads a policy for every file of a build, and the whole of zod is slow to load.
import * as z from 'zod/mini';
import { UserError } from '../../shared/errors';
import { PROBLEMS } from '../../shared/problems/registry';
import { ifPresent, readJson, writeWhole } from '../files';
import { ALLOCATOR_OPTIONS } from './choices';
import { actionSpaceOf } from './distributions';
import { Layout } from './layout';
import { weightCount } from './network';
import { isPlanFolder } from './plan/plan';
import type { Policy } from './policy';
import { folderOfPolicy } from './policy-name';
import { POLICY_FILE } from './tflite/foreign-model';

export const MAX_POLICY_MEGABYTES = 64;

const index = z.int().check(z.nonnegative());
const extent = z.int().check(z.positive());
const tensorSpec = z.object({
  name: z.string(),
  port: index,
  type: z.enum(['int64_t', 'int32_t', 'float']),
  shape: z.array(extent),
});
const outputEntry = z.object({ logging_name: z.string(), tensor_spec: tensorSpec });
export const outputSpecSchema = z.tuple([outputEntry], outputEntry);

const floats = z.pipe(
  // A schema for each of thousands of weights would take as long as the rest of the launcher's start.
  z.custom<number[]>(isNumberList, 'expected numbers, in a list'),
  z.transform((weights) => Float32Array.from(weights)),
);
const choiceSchema = z.object({
  name: z.string(),
  // The policy may be someone else's, and these go to the compiler.
  options: z.array(z.enum(ALLOCATOR_OPTIONS, 'it is not an option that a policy may set')),
  functions: z.optional(z.array(z.object({ name: z.string(), weights: floats }))),
  source: z.string(),
  estimate: z.number(),
});
/** Each is one more compile of every file. */
const MOST_ALTERNATIVES = 16;

const policySchema = z
  .object({
    version: z.literal([1, 2, 3], 'this Whittle reads policies up to version 3: a later one needs a newer Whittle'),
    problem: z.enum(PROBLEMS),
    features: z.array(tensorSpec),
    inputs: z.array(
      z.object({
        feature: index,
        shape: z.enum(['log', 'tanh']),
        gain: z.number(),
        mean: z.number(),
        spread: z.number().check(z.positive()),
      }),
    ),
    network: z.object({ sizes: z.array(extent).check(z.minLength(2)), weights: floats }),
    outputSpec: outputSpecSchema,
    deferral: z.optional(
      z.object({
        ranges: z.array(z.object({ feature: index, low: z.number(), high: z.number() })).check(z.minLength(1)),
        rule: z.object({ feature: index, atMost: z.number() }),
      }),
    ),
    measure: z.optional(z.string()),
    unlimited: z.optional(z.boolean()),
    vocabulary: z.optional(z.string()),
    alternatives: z.optional(z.array(floats).check(z.maxLength(MOST_ALTERNATIVES))),
    choices: z.optional(z.array(choiceSchema)),
  })
  .check(
    z.refine(isWhole, 'the network does not fit its inputs and weights: export the policy again'),
    z.refine(canDefer, 'the deferral does not fit its features and decision: export the policy again'),
  );

function isNumberList(value: unknown): boolean {
  return Array.isArray(value) && value.every(Number.isFinite);
}

function isWhole({ features, inputs, network: { sizes, weights }, alternatives = [], choices = [] }: Policy): boolean {
  const ofFunctions = choices.flatMap(({ functions = [] }) => functions.map((each) => each.weights));
  const { rowWidth } = new Layout(features);
  return (
    inputs.every(({ feature }) => feature < rowWidth) &&
    sizes[0] === inputs.length &&
    sizes.at(-1) === 1 &&
    [weights, ...alternatives, ...ofFunctions].every(
      (each) => each.length === weightCount(sizes) && each.every(Number.isFinite),
    )
  );
}

function canDefer({ features, outputSpec, deferral }: Policy): boolean {
  return (
    !deferral ||
    (actionSpaceOf(features, outputSpec[0].tensor_spec) === 'binary' &&
      [...deferral.ranges, deferral.rule].every(({ feature }) => feature < features.length))
  );
}

export async function savePolicy(folder: string, policy: Policy): Promise<void> {
  // Nine digits give back the same 32-bit float.
  const encode = (_key: string, value: unknown): unknown =>
    value instanceof Float32Array ? Array.from(value, (weight) => Number(weight.toPrecision(9))) : value;
  // An earlier reader would pass over a deferral or the choices, and decide otherwise.
  const version = policy.choices ? 3 : policy.deferral ? 2 : 1;
  await writeWhole(path.join(folder, POLICY_FILE), `${JSON.stringify({ version, ...policy }, encode)}\n`);
}

/** `name` is a folder, or `builtin:` and the name of a policy that ships with Whittle. */
export async function loadPolicy(name: string): Promise<Policy> {
  const folder = folderOfPolicy(name);
  if (isPlanFolder(folder))
    throw new UserError(
      `${folder} is a plan, and this takes a network. Only a search can go on from a plan: --learner search.`,
    );
  const file = path.join(folder, POLICY_FILE);
  const found = (await ifPresent(stat(folder)))?.isDirectory() ? await ifPresent(stat(file)) : undefined;
  if (!found)
    throw new UserError(`${folder} is not a policy: it has no ${POLICY_FILE}. Name a folder made by "whittle export".`);
  if (found.size > MAX_POLICY_MEGABYTES * 2 ** 20) {
    throw new UserError(
      `${file} is over the limit of ${MAX_POLICY_MEGABYTES} MB. Name a folder made by "whittle export".`,
    );
  }
  const { version: _, ...policy } = await readJson(file, policySchema);
  return policy;
}
