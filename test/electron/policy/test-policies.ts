import path from 'node:path';
import { makePipes, servePipes } from '../../../electron/compiler/advisor-pipes';
import { attempt } from '../../../electron/compiler/subprocess';
import { columnOf, type TensorSpec } from '../../../electron/compiler/tensor-spec';
import { findCompiler } from '../../../electron/compiler/toolchain';
import { scanCorpus } from '../../../electron/corpus/scan';
import { weightCount } from '../../../electron/policy/network';
import type { Policy } from '../../../electron/policy/policy';
import { fitScaling } from '../../../electron/policy/scaling';
import { Scorer } from '../../../electron/policy/scorer';
import { channelFlags } from '../../../shared/problems/registry';
import { Random } from '../../../shared/random';
import { quantile } from '../../../shared/statistics';
import { smallCorpus } from '../../support/corpora';
import { tempFolder } from '../../support/temp';
import { outputSpec } from './constant-policy';

export interface Observed {
  features: TensorSpec[];
  observations: Float32Array[];
}

/** Every question that clang asks over the small corpus, when each is answered at random. */
export async function observeSmallCorpus(): Promise<Observed> {
  const [compiler, { modules }] = await Promise.all([findCompiler(), smallCorpus().then(scanCorpus)]);
  const folder = tempFolder();
  const channel = await makePipes(folder);
  const random = new Random('answers');
  const observed: Observed = { features: [], observations: [] };
  for (const { flags, bitcode } of modules) {
    const args = [
      ...flags,
      '-x',
      'ir',
      bitcode,
      '-o',
      path.join(folder, 'out.o'),
      ...channelFlags('inlining', channel),
    ];
    const advisor =
      ({ features }) =>
      (observation) => {
        observed.features = features;
        observed.observations.push(observation.slice());
        return random.below(2);
      };
    await servePipes(channel, advisor, (signal) => attempt(compiler.path, args, { signal }));
  }
  return observed;
}

/** Random weights, shifted to inline half of the observed calls, so that any mistake in an export changes some decisions. */
export function evenPolicy({ features, observations }: Observed, hiddenUnits: number[]): Policy {
  const random = new Random('weights', ...hiddenUnits);
  const inputs = random.shuffled(
    features.flatMap((_, i) =>
      fitScaling(
        i,
        observations.map((observation) => observation[i]),
      ),
    ),
  );
  const sizes = [inputs.length, ...hiddenUnits, 1];
  const weights = Float32Array.from({ length: weightCount(sizes) }, () => 0.3 * random.normal());
  const policy: Policy = { problem: 'inlining', features, inputs, network: { sizes, weights }, outputSpec };
  const scorer = new Scorer(policy);
  // The middle of the widest gap near the median: rounding differs between runtimes, and must not tip a decision.
  const logits = observations.map((observation) => scorer.logit(observation));
  const cuts = Array.from({ length: 20 }, (_, i) => quantile(logits, 0.4 + i / 100));
  const margin = (cut: number) => Math.min(...logits.map((logit) => Math.abs(logit - cut)));
  weights[weights.length - 1] -= cuts.sort((a, b) => margin(b) - margin(a))[0];
  return policy;
}

/** Each range ends at values that were observed, as does the rule, so that an export must get the edges right. */
export function deferring(policy: Policy, { features, observations }: Observed): Policy {
  const range = (name: string, from: number, to: number) => {
    const feature = columnOf(features, name);
    const values = observations.map((observation) => observation[feature]).sort((a, b) => a - b);
    return { feature, low: values[Math.floor(from * values.length)], high: values[Math.floor(to * values.length)] };
  };
  const cost = range('cost_estimate', 0.2, 0.9);
  const ranges = [cost, range('caller_basic_block_count', 0, 0.7), range('callee_users', 0, 0.8)];
  return { ...policy, deferral: { ranges, rule: { feature: cost.feature, atMost: 0 } } };
}

export function decisionsOf(policy: Policy, observations: Float32Array[]): number[] {
  const scorer = new Scorer(policy);
  return observations.map((observation) => Number(scorer.logit(observation) > 0));
}
