import { stat } from 'node:fs/promises';
import path from 'node:path';
// The launcher reads a policy for every file of a build, and the whole of zod is slow to load.
import * as z from 'zod/mini';
import { UserError } from '../../shared/errors';
import { PROBLEMS } from '../../shared/problems/registry';
import { ifPresent, readJson, writeWhole } from '../files';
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

const policySchema = z
  .object({
    version: z.literal([1, 2], 'this Whittle reads version 1 and 2 policies: a later one needs a newer Whittle'),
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
    network: z.object({
      sizes: z.array(extent).check(z.minLength(2)),
      weights: z.pipe(
        z.array(z.number()),
        z.transform((weights) => Float32Array.from(weights)),
      ),
    }),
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
  })
  .check(
    z.refine(isWhole, 'the network does not fit its inputs and weights: export the policy again'),
    z.refine(canDefer, 'the deferral does not fit its features and decision: export the policy again'),
  );

function isWhole({ features, inputs, network: { sizes, weights } }: Policy): boolean {
  const { rowWidth } = new Layout(features);
  return (
    inputs.every(({ feature }) => feature < rowWidth) &&
    sizes[0] === inputs.length &&
    sizes.at(-1) === 1 &&
    weights.length === weightCount(sizes) &&
    weights.every(Number.isFinite)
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
  const weights = Array.from(policy.network.weights, (weight) => Number(weight.toPrecision(9)));
  // A reader of version 1 would pass over a deferral, and decide otherwise.
  const version = policy.deferral ? 2 : 1;
  await writeWhole(
    path.join(folder, POLICY_FILE),
    `${JSON.stringify({ version, ...policy, network: { ...policy.network, weights } })}\n`,
  );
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
  return withoutVersion(await readJson(file, policySchema));
}

function withoutVersion({
  problem,
  features,
  inputs,
  network,
  outputSpec,
  deferral,
  measure,
  unlimited,
  vocabulary,
}: Policy): Policy {
  return {
    problem,
    features,
    inputs,
    network,
    outputSpec,
    ...(deferral && { deferral }),
    ...(measure && { measure }),
    ...(unlimited && { unlimited }),
    ...(vocabulary && { vocabulary }),
  };
}
