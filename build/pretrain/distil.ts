// From labelled builds to one network. Several members are fitted, and their student copies them where they agree on
// inlining more than LLVM, and LLVM everywhere else.
import { columnOf } from '../../electron/compiler/tensor-spec';
import { joinFloats } from '../../electron/learners/fitting/arrays';
import { fitRows } from '../../electron/learners/fitting/supervised';
import { widened } from '../../electron/policy/deferral';
import { randomNetwork } from '../../electron/policy/network';
import { type Policy, type ScaledInput, withWeights } from '../../electron/policy/policy';
import { fitScaling, signView } from '../../electron/policy/scaling';
import { Scorer } from '../../electron/policy/scorer';
import { drawEvenly } from '../../electron/problems/inlining/flips/examples';
import { inlining } from '../../electron/problems/inlining/inlining';
import { Random } from '../../shared/random';
import { mean, standardDeviation } from '../../shared/statistics';
import { blurred, MODULE_FEATURES } from './blur';
import { type Labels, type Lesson, MOST_COST, rowOf } from './labels';
import { fitMember } from './member';
import { blankPolicy } from './search-labels';

const MEMBERS = 4;
/** The members' mean logit must clear zero by this many of their standard deviations. */
const AGREEMENT = 0.25;
const HIDDEN_UNITS = [64, 32];
const DRAWN_ROWS = 80_000;
const SCALING_ROWS = 5000;
/** Calls far from the real ones stand for unseen code. The members part ways there, so LLVM's answer is taught. */
const BLURS = [0, 0.3, 0.9];
const STUDENT_FIT = { loss: 'logistic', updates: 20_000, learningRate: 0.005, weightDecay: 0.02 } as const;

export function distil(builds: readonly Lesson[], seed: string): Policy {
  const { features } = builds[0];
  const cost = columnOf(features, inlining.decisiveFeature!);
  const random = new Random(seed);
  const drawRows = rowDrawer(builds, random);
  const inputs = inputsFor(features, drawRows(SCALING_ROWS));
  const untrained = (): Policy => ({
    ...blankPolicy(features),
    inputs,
    network: randomNetwork([inputs.length, ...HIDDEN_UNITS, 1], random),
  });

  const members = Array.from(
    { length: MEMBERS },
    (_, index) => new Scorer(fitMember(untrained(), builds, `${seed} ${index}`)),
  );
  const rows = BLURS.flatMap((blur) => drawRows(DRAWN_ROWS).map((real) => blurred(features, real, blur, random)));
  const margins = Float32Array.from(rows, (row) => {
    if (row[cost] <= MOST_COST) return 1;
    const logits = members.map((member) => member.logit(row));
    return mean(logits) - AGREEMENT * standardDeviation(logits);
  });
  const start = untrained();
  const weights = fitRows({
    ...STUDENT_FIT,
    policy: start,
    rows: joinFloats(rows),
    targets: margins.map((margin) => Number(margin > 0)),
    importance: margins.map((margin) => Math.min(1, 0.2 + Math.abs(margin))),
    seed,
  });
  // Modules come in all sizes, far beyond those of the suite, so their size is no reason to defer.
  const ranges = features.flatMap(({ name }, feature) =>
    MODULE_FEATURES.includes(name) ? [] : [{ feature, low: 0, high: 0 }],
  );
  return widened(
    {
      ...withWeights(start, weights),
      unlimited: true,
      measure: 'programs',
      deferral: { ranges, rule: { feature: cost, atMost: MOST_COST } },
    },
    builds.map((build) => build.rows),
  );
}

/** Every build has the same say, and the calls that LLVM refuses have most of it, since the others are easy. */
function rowDrawer(builds: readonly Labels[], random: Random): (count: number) => Float32Array[] {
  const cost = columnOf(builds[0].features, inlining.decisiveFeature!);
  const decisions = builds.flatMap((build) => {
    const length = build.rows.length / build.features.length;
    return Array.from({ length }, (_, at) => rowOf(build, at)).map((row) => ({
      row,
      weight: (row[cost] > MOST_COST ? 3 : 1) / length,
    }));
  });
  const weights = decisions.map(({ weight }) => weight);
  return (count) => drawEvenly(weights, count, random).map((at) => decisions[at].row);
}

function inputsFor(features: Labels['features'], sample: Float32Array[]): ScaledInput[] {
  return features.flatMap(({ name }, column): ScaledInput[] => {
    if (MODULE_FEATURES.includes(name)) return [{ feature: column, shape: 'log', gain: 1, mean: 5, spread: 1 }];
    const views = fitScaling(
      column,
      sample.map((row) => row[column]),
    );
    return name === inlining.decisiveFeature ? [...views, signView(column)] : views;
  });
}
