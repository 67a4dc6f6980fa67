// Fits one network to whole callees. A call alone is worth nothing, since the function stays for the other calls.
import { BATCH_ROWS, BatchNetwork } from '../../electron/learners/fitting/batch-network';
import { joinFloats } from '../../electron/learners/fitting/arrays';
import { adam, zeroMoments } from '../../electron/learners/fitting/optimizers';
import { scheduledRate, shrink } from '../../electron/learners/fitting/supervised';
import { sigmoid } from '../../electron/policy/network';
import { type Policy, withWeights } from '../../electron/policy/policy';
import { drawEvenly } from '../../electron/problems/inlining/flips/examples';
import { Random } from '../../shared/random';
import { sum } from '../../shared/statistics';
import { blurred } from './blur';
import { type Callee, type Lesson, rowOf } from './labels';

/** A huge callee is a gamble that can decide a whole program, so its gain counts less far than its loss. */
const MOST_GAIN = 200;
const MOST_LOSS = 4000;
/** The weight of the bytes that are lost when only some calls of a function are inlined. */
const CONSISTENCY = 0.3;
/** A logit is near zero wherever gains and losses nearly cancel, but the policy will answer one way. */
const SHARPNESS = 2;
const BLUR = 0.25;
/** The standard library's functions are the same in every project, and worth knowing by heart. */
const UNBLURRED_SHARE = 0.3;
const DRAWN_CALLEES = 60_000;
const MOST_CALLS = 6;
const FIT = { updates: 9000, learningRate: 0.005, weightDecay: 0.25 };

interface Stakes {
  /** Whether inlining all its calls pays. */
  pays: boolean;
  /** The bytes that a wrong answer to all of them costs. */
  wrong: number;
  /** The bytes that differing answers cost. */
  split: number;
}

export function stakesOf({ freed, calls }: Callee, caution: number): Stakes {
  const copies = sum(calls.map(({ bytes }) => bytes));
  const saving = freed - copies;
  const wasted = saving > 0 ? copies : (freed * freed) / Math.max(1, copies);
  return {
    pays: saving > 0,
    wrong: saving > 0 ? Math.min(saving, MOST_GAIN) : caution * Math.min(-saving, MOST_LOSS),
    split: calls.length > 1 ? CONSISTENCY * Math.min(wasted, MOST_LOSS) : 0,
  };
}

/** The loss's slope in each call's logit. `shares` are the calls' parts of the copies' bytes. */
export function slopesOf({ pays, wrong, split }: Stakes, logits: number[], shares: number[]): number[] {
  const lowest = logits.indexOf(Math.min(...logits));
  return logits.map((logit, at) => {
    const yes = sigmoid(SHARPNESS * logit);
    const disagreement = (shares[at] - Number(at === lowest)) * SHARPNESS * yes * (1 - yes);
    return (wrong * shares[at] * (sigmoid(logit) - Number(pays)) + split * disagreement) / (wrong + split);
  });
}

export function fitMember(start: Policy, builds: readonly Lesson[], seed: string): Policy {
  const random = new Random(seed);
  const all = builds.flatMap((build) =>
    build.callees.map((callee) => ({ build, callee, stakes: stakesOf(callee, build.caution) })),
  );
  // No large project outvotes the rest.
  const weights = all.map(({ build, stakes }) => (stakes.wrong + stakes.split) / build.plainText);
  const rows: Float32Array[] = [];
  const examples = drawEvenly(weights, DRAWN_CALLEES, random).map((drawn, index) => {
    const { build, callee, stakes } = all[drawn];
    const anyCall = (): Callee['calls'][number] => callee.calls[random.below(callee.calls.length)];
    const calls = callee.calls.length > MOST_CALLS ? Array.from({ length: MOST_CALLS }, anyCall) : callee.calls;
    const blur = random.uniform() < UNBLURRED_SHARE ? 0 : BLUR;
    const bytes = sum(calls.map((call) => call.bytes));
    // The calls of one callee are blurred alike.
    const indexes = calls.map(
      ({ row }) => rows.push(blurred(build.features, rowOf(build, row), blur, new Random(seed, index))) - 1,
    );
    return { stakes, indexes, shares: calls.map((call) => (bytes > 0 ? call.bytes / bytes : 1 / calls.length)) };
  });

  const network = new BatchNetwork(start, joinFloats(rows));
  const fitted = start.network.weights.slice();
  const moments = zeroMoments(fitted.length);
  for (let update = 0; update < FIT.updates; update++) {
    const batch: typeof examples = [];
    for (let filled = 0; filled + MOST_CALLS <= BATCH_ROWS; filled += batch.at(-1)!.indexes.length)
      batch.push(examples[random.below(examples.length)]);
    const logits = network.forward(
      fitted,
      batch.flatMap(({ indexes }) => indexes),
    );
    const slopes = batch.flatMap(({ stakes, shares }) => slopesOf(stakes, logits.splice(0, shares.length), shares));
    const rate = scheduledRate(FIT.learningRate, update, FIT.updates);
    adam(fitted, network.backward(slopes.map((slope) => slope / batch.length)), moments, rate);
    shrink(fitted, 1 - rate * FIT.weightDecay);
  }
  return withWeights(start, fitted);
}
