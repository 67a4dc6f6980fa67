// From labelled builds to one network. Several members are fitted, and their student copies them where they agree on
// inlining more than LLVM, and LLVM everywhere else.
import { columnOf } from '../../electron/compiler/tensor-spec';
import { joinFloats } from '../../electron/learners/fitting/arrays';
import { fitRows } from '../../electron/learners/fitting/supervised';
import { widened } from '../../electron/policy/deferral';
import { randomNetwork, sigmoid } from '../../electron/policy/network';
import { type Policy, type ScaledInput, withWeights } from '../../electron/policy/policy';
import { fitScaling, signView } from '../../electron/policy/scaling';
import { Scorer } from '../../electron/policy/scorer';
import { drawEvenly } from '../../electron/problems/inlining/flips/examples';
import { neighbourWriter, SURROUNDINGS } from '../../electron/problems/inlining/flips/neighbours';
import { inlining } from '../../electron/problems/inlining/inlining';
import { Random } from '../../shared/random';
import { mean, standardDeviation } from '../../shared/statistics';
import { blankPolicy } from './search-labels';
import { type Labels, MOST_COST, rowOf } from './labels';
import { fitMember, type Temper } from './member';

export interface Ensemble extends Temper {
  members: number;
  /** The members' mean logit must clear zero by this many of their standard deviations. */
  agreement: number;
}

/** One ensemble answers in modules that are full of templates, and another in the rest. */
export type Distillation = Record<'templates' | 'others', Ensemble>;

const HIDDEN_UNITS = [64, 32];
const DRAWN_ROWS = 40_000;
const SCALING_ROWS = 5000;
/** Calls far from the real ones stand for unseen code. The members part ways there, so LLVM's answer is taught. */
const BLURS = [0, 0.8];
/** Modules come in all sizes, far beyond those of the suite. */
const MODULE_SPREAD = 1.2;
const STUDENT_FIT = { loss: 'logistic', updates: 4500, learningRate: 0.005, weightDecay: 0.02 } as const;

/**
 * How much a module looks like template code, from 0 to 1: hundreds of functions, each called about once. A function with
 * one call is then most likely inline, and goes away. In other code it is as likely external, and stays.
 */
export function templateLikeness(functions: number, calls: number): number {
  return sigmoid(3 * (Math.log(functions) - 3 * Math.log(Math.max(1.2, calls / functions)) - 3.3));
}

export function distil(builds: readonly Labels[], settings: Distillation, seed: string): Policy {
  const { features } = builds[0];
  const [cost, functions, calls] = [inlining.decisiveFeature!, 'node_count', 'edge_count'].map((name) =>
    columnOf(features, name),
  );
  const random = new Random(seed);
  const drawRows = rowDrawer(builds, random);
  const inputs = inputsFor(features, drawRows(SCALING_ROWS));
  const untrained = (own: ScaledInput[]): Policy => ({
    ...blankPolicy(features),
    inputs: own,
    network: randomNetwork([own.length, ...HIDDEN_UNITS, 1], random),
  });

  const [inTemplates, elsewhere] = [settings.templates, settings.others].map((ensemble, side) => {
    const scorers = Array.from(
      { length: ensemble.members },
      (_, index) => new Scorer(fitMember(untrained(inputs), builds, ensemble, `${seed} ${side} ${index}`)),
    );
    return (row: Float32Array): number => {
      const logits = scorers.map((scorer) => scorer.logit(row));
      return mean(logits) - ensemble.agreement * standardDeviation(logits);
    };
  });

  const writeNeighbour = neighbourWriter(features, random);
  const rows = BLURS.flatMap((blur) =>
    drawRows(DRAWN_ROWS).map((real) => {
      const row = new Float32Array(real.length);
      writeNeighbour(row, real, blur, real);
      if (blur > 0) {
        const scale = Math.exp(MODULE_SPREAD * random.normal());
        row[functions] = 1 + scale * real[functions];
        row[calls] = scale * real[calls] * Math.exp(0.3 * random.normal());
      }
      return row;
    }),
  );
  const margins = Float32Array.from(rows, (row) => {
    if (row[cost] <= MOST_COST) return 1;
    const likeness = templateLikeness(row[functions], row[calls]);
    return likeness * inTemplates(row) + (1 - likeness) * elsewhere(row);
  });
  const ofModule = [functions, calls].map(
    (feature) => ({ feature, shape: 'log', gain: 1, mean: 5, spread: 1 }) as const,
  );
  const start = untrained([...inputs, ...ofModule]);
  const weights = fitRows({
    ...STUDENT_FIT,
    policy: start,
    rows: joinFloats(rows),
    targets: margins.map((margin) => Number(margin > 0)),
    importance: margins.map((margin) => Math.min(1, 0.2 + Math.abs(margin))),
    seed,
  });
  const ranges = [...new Set(inputs.map(({ feature }) => feature))].map((feature) => ({ feature, low: 0, high: 0 }));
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

/** A call's surroundings are left out. They differ between the calls of one function, which must all get one answer. */
function inputsFor(features: Labels['features'], sample: Float32Array[]): ScaledInput[] {
  return features.flatMap(({ name }, column) => {
    if (inlining.ignoredFeatures.includes(name) || SURROUNDINGS.test(name)) return [];
    const views = fitScaling(
      column,
      sample.map((row) => row[column]),
    );
    return name === inlining.decisiveFeature ? [...views, signView(column)] : views;
  });
}
