import { stat } from 'node:fs/promises';
import { range } from 'd3-array';
import pLimit from 'p-limit';
import type { CallContext } from '../../../shared/call';
import { UserError } from '../../../shared/errors';
import type { TraceSummary } from '../../../shared/policy-listing';
import { PROBLEM_INFO } from '../../../shared/problems/registry';
import { Random } from '../../../shared/random';
import { loadCorpora, type LoadedModule } from '../../corpus/corpora';
import type { EvaluateOptions } from '../../evaluation/evaluate';
import { writeWhole } from '../../files';
import type { Decider } from '../../policy/decider';
import { actionSpaceOf } from '../../policy/distributions';
import type { Plan } from '../../policy/plan/plan';
import { isPlan } from '../../policy/policy-or-plan';
import { problems } from '../../problems/registry';
import { greedyActor } from '../../rollouts/actor';
import type { Rollout, RolloutFailure } from '../../rollouts/job';
import { withWorkers, type Workers } from '../../rollouts/workers';
import { alternativesIn } from '../choices';
import { columnsOf, type Flip, formatFor, linesOf, type TracedModule, type TraceFormat } from './rows';

/** How far the compiles run ahead of the file. No more than this is ever held in memory. */
const MODULES_A_WORKER = 4;

export interface TraceOptions extends Omit<EvaluateOptions, 'mode'> {
  out: string;
  /** How many decisions of each module to flip, one compile each. */
  flips?: number;
  /** Chooses them. */
  seed?: number;
}

/** Writes a row for each decision, in the order of the modules. The file appears only when it is whole. */
export async function writeTrace(
  policy: Decider | Plan,
  options: TraceOptions,
  { signal, report }: CallContext,
): Promise<TraceSummary> {
  if (isPlan(policy)) throw new UserError('A plan is asked no questions, so it has no trace. Name a policy.');
  if ((await stat(options.out).catch(() => undefined))?.isFile() === false)
    throw new UserError(`${options.out} is not a file. Name one, such as trace.csv.`);
  return withWorkers({ ...options, problem: policy.problem }, signal, async (workers) => {
    const { modules, skipped } = await loadCorpora(options.corpora, workers.settings.compiler);
    const tracer = new Tracer(workers, policy, options);
    tracer.summary.failures.push(...skipped);
    const onModule = (done: number): void => report({ activity: 'Tracing', done, total: modules.length });
    await writeWhole(options.out, tracer.lines(modules, onModule));
    return tracer.summary;
  });
}

class Tracer {
  readonly summary: TraceSummary = { modules: 0, decisions: 0, flips: 0, failures: [] };
  private layout?: { columns: string; format: TraceFormat };

  constructor(
    private readonly workers: Workers,
    private readonly policy: Decider,
    private readonly options: TraceOptions,
  ) {}

  async *lines(modules: LoadedModule[], onModule: (done: number) => void): AsyncGenerator<string> {
    const { summary } = this;
    const ahead: Promise<TracedModule | undefined>[] = [];
    for (let done = 0; done < modules.length; onModule(++done)) {
      for (const module of modules.slice(done + ahead.length, done + MODULES_A_WORKER * this.workers.size)) {
        ahead.push(this.trace(module, -(done + ahead.length)));
        // Its error is thrown when its turn comes.
        ahead.at(-1)?.catch(() => undefined);
      }
      const traced = await ahead.shift();
      if (!traced) continue;
      summary.modules++;
      summary.decisions += traced.rollout.trajectory.actions.length;
      if (traced.rollout.trajectory.actions.length > 0) yield* this.linesOf(traced);
    }
    if (summary.decisions > 0) return;
    const [failure] = summary.failures;
    const cause = failure ? `${failure.name}: ${failure.reason}` : 'Choose modules that were not built at -O0.';
    throw new UserError(`There is no decision to write. ${cause}`);
  }

  private *linesOf(traced: TracedModule): Generator<string> {
    const teacher = PROBLEM_INFO[this.policy.problem].teacher.name.toLowerCase();
    const columns = columnsOf(traced.rollout.trajectory.features, teacher);
    if (!this.layout) {
      this.layout = { columns: columns.join(), format: formatFor(this.options.out, columns) };
      yield this.layout.format.header;
    }
    if (this.layout.columns !== columns.join())
      throw new UserError(`${traced.name} has other features than the modules before it. Trace it apart.`);
    yield* linesOf(traced, this.layout.format);
  }

  private async trace(module: LoadedModule, priority: number): Promise<TracedModule | undefined> {
    const options = { trace: true, askHeuristic: true, priority };
    const rollout = await this.workers.rollout(module, greedyActor(this.policy), options);
    if (!rollout.ok) return this.fail(module, rollout);
    return { corpus: module.corpus, name: module.name, rollout, flips: await this.flip(module, rollout, priority) };
  }

  /** Each flip repeats the answers before it, and leaves those after it to the policy. */
  private async flip(module: LoadedModule, rollout: Rollout, priority: number): Promise<Map<number, Flip>> {
    const { flips = 0, seed = 0 } = this.options;
    const { features, actions } = rollout.trajectory;
    const alternativeAt = alternativesIn(actionSpaceOf(features, problems[this.policy.problem].decision), rollout);
    const chosen = new Random(seed, module.name)
      .shuffled(range(flips && actions.length))
      .filter((index) => alternativeAt(index) !== undefined)
      .slice(0, flips);
    const measure = async (index: number): Promise<[number, Flip]> => {
      const action = alternativeAt(index)!;
      const actor = greedyActor(this.policy, [
        ...actions
          .slice(0, index + 1)
          .with(index, action)
          .entries(),
      ]);
      const flipped = await this.workers.rollout(module, actor, { sizesOnly: true, priority });
      if (!flipped.ok)
        return [index, { action, change: this.fail(module, flipped, `with decision ${index} flipped, `) }];
      this.summary.flips++;
      return [index, { action, change: flipped.cost - rollout.cost }];
    };
    const limit = pLimit(this.workers.size);
    return new Map(await Promise.all(chosen.map((index) => limit(measure, index))));
  }

  private fail({ corpus, name }: LoadedModule, { reason, stderr, reproducer }: RolloutFailure, when = ''): undefined {
    this.summary.failures.push({ corpus, name, reason: when + reason, stderr, reproducer });
  }
}
