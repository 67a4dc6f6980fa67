// From labelled projects to one network. Several are fitted, each blind to some projects, and the one that ships copies
// them where they agree on inlining more than LLVM, and LLVM everywhere else.
import { columnOf } from '../../electron/compiler/tensor-spec';
import { joinFloats } from '../../electron/learners/fitting/arrays';
import { type Examples, fitRows } from '../../electron/learners/fitting/supervised';
import { widened } from '../../electron/policy/deferral';
import { randomNetwork, sigmoid } from '../../electron/policy/network';
import { type Policy, withWeights } from '../../electron/policy/policy';
import { fitScaling, signView } from '../../electron/policy/scaling';
import { Scorer } from '../../electron/policy/scorer';
import { drawEvenly } from '../../electron/problems/inlining/flips/examples';
import { neighbourWriter } from '../../electron/problems/inlining/flips/neighbours';
import { inlining } from '../../electron/problems/inlining/inlining';
import { Random } from '../../shared/random';
import { mean, standardDeviation } from '../../shared/statistics';
import { blankPolicy, type ProjectLabels } from './label';
import { stakesOf } from './stakes';

export interface Distillation {
  members: number;
  /** How often the members are fitted again, to what a yes is worth given their own answers in the other modules. */
  rounds: number;
  /** How many times a loss weighs more than a gain. */
  caution: number;
  /** The members' mean logit must clear zero by this many of their standard deviations. */
  agreement: number;
  blur: number;
  updates: number;
  weightDecay: number;
}

interface Lesson {
  row: Float32Array;
  target: number;
  weight: number;
}

const HIDDEN_UNITS = [64, 32];
const DRAWN_ROWS = 40_000;
const SCALING_ROWS = 5000;
/** At -Oz, LLVM inlines what costs nothing. */
const MOST_COST = 0;
/** A member's logit is near zero wherever gains and losses nearly cancel, but the policy will answer one way. */
const SHARPNESS = 4;

export class Distiller {
  private readonly features: Policy['features'];
  private readonly cost: number;
  private readonly blank: Policy;
  /** Every decision, weighed so that no large project outvotes the rest. */
  private readonly decisions: Lesson[];

  constructor(
    private readonly projects: readonly ProjectLabels[],
    private readonly settings: Distillation,
  ) {
    const { features } = projects[0];
    this.features = features;
    this.cost = columnOf(features, inlining.decisiveFeature!);
    this.decisions = projects.flatMap(({ rows }) => {
      const length = rows.length / features.length;
      return Array.from({ length }, (_, at) => ({ row: this.rowOf(rows, at), target: 0, weight: 1 / length }));
    });
    const sample = this.drawn(this.decisions, 'scaling', 0, SCALING_ROWS).rows;
    const inputs = features.flatMap(({ name }, column) => {
      if (inlining.ignoredFeatures.includes(name)) return [];
      const values = Array.from({ length: SCALING_ROWS }, (_, at) => this.rowOf(sample, at)[column]);
      return [...fitScaling(column, values), ...(column === this.cost ? [signView(column)] : [])];
    });
    this.blank = { ...blankPolicy(features), inputs };
  }

  /** The member at an index never sees the projects whose own index leaves that remainder, and so it is their judge. */
  members(): Policy[] {
    const { projects, settings } = this;
    let members: Policy[] = [];
    for (let round = 0; round <= settings.rounds; round++) {
      const lessons = projects.map((project, at) => this.lessonsOf(project, members.at(at % settings.members)));
      members = Array.from({ length: settings.members }, (_, index) => {
        const seen = lessons.filter((_, at) => at % settings.members !== index).flat();
        return this.fitted(this.drawn(seen, `member ${index}`, settings.blur), `member ${index}`, settings);
      });
    }
    return members;
  }

  student(members: readonly Policy[]): Policy {
    const { projects, settings } = this;
    const scorers = members.map((member) => new Scorer(member));
    // Calls far from the real ones stand for unseen code. The members part ways there, so LLVM's answer is taught.
    const rows = joinFloats(
      [0, 2 * settings.blur].map((blur) => this.drawn(this.decisions, `student ${blur}`, blur).rows),
    );
    const margins = Float32Array.from({ length: 2 * DRAWN_ROWS }, (_, at) => {
      const row = this.rowOf(rows, at);
      // The searches gained next to nothing by keeping a call that LLVM inlines.
      if (this.llvmInlines(row)) return 1;
      const logits = scorers.map((scorer) => scorer.logit(row));
      return mean(logits) - settings.agreement * standardDeviation(logits);
    });
    const targets = margins.map((margin) => Number(margin > 0));
    const importance = margins.map((margin) => Math.min(1, 0.2 + Math.abs(margin)));
    const policy = this.fitted({ rows, targets, importance }, 'student', {
      updates: 3 * settings.updates,
      weightDecay: 0.02,
    });
    const ranges = [...new Set(policy.inputs.map(({ feature }) => feature))].map((feature) => ({
      feature,
      low: 0,
      high: 0,
    }));
    const deferring = {
      ...policy,
      unlimited: true,
      measure: 'programs',
      deferral: { ranges, rule: { feature: this.cost, atMost: MOST_COST } },
    };
    return widened(
      deferring,
      projects.map((project) => project.rows),
    );
  }

  /** The calls that LLVM refuses, each weighed by its share of the program. Without a judge, all modules are taken to agree. */
  private lessonsOf({ rows, callees, text }: ProjectLabels, judge: Policy | undefined): Lesson[] {
    const scorer = judge && new Scorer(judge);
    const isRefused = (at: number): boolean => !this.llvmInlines(this.rowOf(rows, at));
    const chanceOfYes = (at: number): number => (scorer ? sigmoid(SHARPNESS * scorer.logit(this.rowOf(rows, at))) : 1);
    return callees.flatMap((callee) => {
      const refused = callee.rows.map((own) => own.filter(isRefused)).filter(({ length }) => length > 0);
      const stakes = stakesOf({ ...callee, rows: scorer ? refused : [refused.flat()] }, chanceOfYes);
      return stakes.map(({ row, bytes }) => ({
        row: this.rowOf(rows, row),
        target: Number(bytes > 0),
        weight: (bytes > 0 ? bytes : -bytes * this.settings.caution) / text.baseline,
      }));
    });
  }

  private llvmInlines(row: Float32Array): boolean {
    return row[this.cost] <= MOST_COST;
  }

  private rowOf(rows: Float32Array, at: number): Float32Array {
    return rows.subarray(at * this.features.length, (at + 1) * this.features.length);
  }

  /** Blurred lessons, each drawn as often as its weight deserves. */
  private drawn(lessons: readonly Lesson[], seed: string, blur: number, count = DRAWN_ROWS): Examples {
    const random = new Random(seed);
    const chosen = drawEvenly(
      lessons.map(({ weight }) => weight),
      count,
      random,
    ).map((at) => lessons[at]);
    const rows = new Float32Array(count * this.features.length);
    const writeNeighbour = neighbourWriter(this.features, random);
    chosen.forEach(({ row }, at) => writeNeighbour(this.rowOf(rows, at), row, blur, row));
    return {
      rows,
      targets: Float32Array.from(chosen, ({ target }) => target),
      importance: new Float32Array(count).fill(1),
    };
  }

  private fitted(
    examples: Examples,
    seed: string,
    { updates, weightDecay }: Pick<Distillation, 'updates' | 'weightDecay'>,
  ): Policy {
    const policy = {
      ...this.blank,
      network: randomNetwork([this.blank.inputs.length, ...HIDDEN_UNITS, 1], new Random(seed)),
    };
    return withWeights(
      policy,
      fitRows({ ...examples, policy, loss: 'logistic', updates, weightDecay, learningRate: 0.005, seed }),
    );
  }
}
