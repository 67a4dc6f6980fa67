import { appendFile } from 'node:fs/promises';
import { version } from '../../../package.json';
import { UserError } from '../../../shared/errors';
import { programMetrics, type StepMetrics } from '../../../shared/metrics';
import { describeFit } from '../../../shared/plan-report';
import { addComparisons } from '../../../shared/reward';
import { learnerSettingsOf } from '../../../shared/run-config';
import type { RunSetup } from '../../../shared/run-records';
import { findNamedCompiler } from '../../compiler/named-compiler';
import { writeJson } from '../../files';
import type { Searcher, SearchSpace } from '../../learners/searcher';
import { fitPlan } from '../../policy/plan/fit';
import { plainPlan } from '../../policy/plan/matching';
import type { Plan } from '../../policy/plan/plan';
import { isPlan } from '../../policy/policy-or-plan';
import { FileWatch } from '../../rollouts/input-watch';
import { type Build, BuildFailure, PlanBuilder } from '../../rollouts/plans/plan-builder';
import type { Workers } from '../../rollouts/workers';
import { recordMetrics, rewindTo } from '../folder/history';
import { requireCorpora } from '../folder/missing-corpora';
import type { Course, RunSession } from '../run-session';
import { requireCompiler } from '../setup';
import { planFromPolicy } from './plan-from-policy';
import { reportOn, sizesOf } from './plan-report';
import { type BestPlan, readBestPlan, saveSearchState, type SearchState, writeBestPlan } from './search-files';
import { identityOf, loadSearchInputs, optionsOf, type SearchInputs } from './search-setup';

/** The last build has the machine to itself, and may use only one core of it. */
const FINAL_BUILDS = 1.5;

interface Bench {
  space: SearchSpace;
  builder: PlanBuilder;
  workers: Workers;
  inputs: SearchInputs;
}

/** Takes a search from step to step, and keeps the smallest plan that it builds on the way. */
export class SearchCourse implements Course {
  hasResult = true;
  private best!: BestPlan;
  /** The plans that this step has asked for, with the builds that have ended. They count even if the step is dropped. */
  private readonly built: { plan: Plan; build?: Build | BuildFailure }[] = [];

  constructor(
    private readonly session: RunSession,
    private readonly searcher: Searcher,
    private state?: SearchState,
  ) {}

  get step(): number {
    return this.state?.step ?? -1;
  }

  async toEnd(): Promise<void> {
    const { session } = this;
    const withBench = await this.prepare();
    await session.unlessStopped(
      () =>
        withBench(async (bench) => {
          if (!this.state) await this.begin(bench);
          while (session.goesOn && (await this.takeStep(bench))) this.hasResult = false;
          await this.finish(bench);
        }),
      async () => {
        if (!this.state)
          throw new UserError(
            'Stopped before the plain build ended, so there is no plan yet. Resume the run to get one.',
          );
        await rewindTo(session.run, this.step);
        await withBench((bench) => this.finish(bench));
      },
    );
  }

  private async prepare(): Promise<(work: (bench: Bench) => Promise<void>) => Promise<void>> {
    const { session, state } = this;
    const { run, config, progress } = session;
    const compiler = await findNamedCompiler(config.clang);
    requireCorpora(run, config);
    const inputs = await loadSearchInputs(config, compiler);
    const { programs } = inputs;
    const whole = plainPlan(inputs.recorded, compiler.version);
    const plain = {
      ...whole,
      modules: whole.modules.filter(({ name }) => programs.some(({ compiles }) => name in compiles)),
      programs: whole.programs.filter(({ name }) => programs.some((program) => program.name === name)),
    };
    const modules = plain.modules.map(({ name }) => ({ corpus: 0, name, split: 'train' as const }));
    const setup: RunSetup = (await run.setup()) ?? {
      version: 1,
      whittle: version,
      compiler,
      chosenOn: 'programs',
      modules,
      skipped: [],
    };
    requireCompiler(setup, compiler);
    if (state && state.inputs !== identityOf(programs)) {
      throw new UserError(
        'The build has been recorded again since the search began. Export the plan, and start a new search from it with --initial-policy.',
      );
    }
    await writeJson(run.file('setup.json'), setup);
    await run.storeConfig(config);
    if (state) this.keep((await readBestPlan(run)) ?? missingBest(run.root));
    progress.finalWork = FINAL_BUILDS;

    const [files, options] = [new FileWatch(), await optionsOf(compiler)];
    let surveys: SearchSpace['surveys'] | undefined;
    return (work) =>
      session.withWorkers(files, async (workers) => {
        requireCompiler(setup, workers.settings.compiler);
        const builder = new PlanBuilder(programs, workers, {
          onQueued: () => progress.noteQueued(),
          onCompiled: (result) => progress.noteFinished(result, 0),
        });
        surveys ??= await builder.survey();
        await work({
          space: { programs, modules: builder.modules, surveys, options, plain },
          builder,
          workers,
          inputs,
        });
      });
  }

  /** Step 0: the plain build, and the plan that the search goes on from. */
  private async begin(bench: Bench): Promise<void> {
    const { space, builder } = bench;
    const { searcher, session } = this;
    session.progress.begin('Building plainly');
    const fresh = searcher.start(space, space.plain);
    const given = await this.initialPlan(bench);
    const start = given ? searcher.start(space, given) : fresh;
    // The first step needs the fresh build anyway. It is the plain one if it comes out as the recorded programs did.
    const [first, started] = await Promise.all(
      [fresh, start].map((state) => this.build(bench, searcher.planOf(space, state))),
    );
    const isAsRecorded = (build: Build): boolean =>
      space.programs.every(({ name, recordedText }) => build.programs.get(name)!.text === recordedText);
    const plain = first instanceof BuildFailure || !isAsRecorded(first) ? await builder.build() : first;
    if (started instanceof BuildFailure) throw started;

    const sizes = sizesOf(plain, space.programs);
    await this.store(bench, {
      plan: space.plain,
      report: reportOn(searcher, space, sizes, { plan: space.plain, build: plain, step: 0 }),
    });
    await this.endStep(bench, { step: 0, inputs: identityOf(space.programs), plain: sizes, searcher: start }, 0);
  }

  private async initialPlan({ inputs: { initial }, space, workers }: Bench): Promise<Plan | undefined> {
    if (!initial || !isPlan(initial)) return initial && planFromPolicy(initial, space, workers);
    const { plan, fit } = fitPlan(
      initial,
      space.programs,
      space.plain.compiler,
      (name) => space.surveys.get(name)!.defined,
    );
    this.session.progress.listener.onNotice?.(describeFit(fit));
    return plan;
  }

  /** Whether anything was left to try. */
  private async takeStep(bench: Bench): Promise<boolean> {
    const { config, progress } = this.session;
    const [before, step] = [this.state!, this.step + 1];
    progress.begin(`Step ${step}`);
    const { state, needs, tried } = await this.searcher.step(before.searcher, {
      space: bench.space,
      settings: learnerSettingsOf(config),
      step,
      seed: `${config.seed} ${step}`,
      build: (plan) => this.build(bench, plan),
      compute: bench.workers.compute,
    });
    await this.endStep(bench, { ...before, step, searcher: state }, tried);
    await bench.builder.keepOnly(...needs);
    if (tried === 0) progress.listener.onNotice?.('The search has nothing left to try.');
    return tried > 0;
  }

  /** The last step's winners have not been built together yet. */
  private async finish(bench: Bench): Promise<void> {
    const { session, searcher } = this;
    const [state, before] = [this.state!, this.best];
    session.beginFinal(bench.space.modules.length);
    await this.build(bench, searcher.planOf(bench.space, state.searcher));
    await this.chooseBest(bench, state);
    if (this.best === before) return;
    const metrics = { ...state.metrics, ...this.sizeMetrics() };
    await rewindTo(session.run, state.step - 1);
    await recordMetrics(session.run, metrics);
    await saveSearchState(session.run, (this.state = { ...state, metrics }));
  }

  private async build({ builder }: Bench, plan: Plan): Promise<Build | BuildFailure> {
    const entry: (typeof this.built)[number] = { plan };
    this.built.push(entry);
    return (entry.build = await builder.build(plan).catch(unlessBuildFailure));
  }

  private async endStep(bench: Bench, state: Omit<SearchState, 'metrics'>, moves: number): Promise<void> {
    const { run, progress } = this.session;
    // The first of a step's builds is the last step's, and took no time.
    progress.noteWork(Math.max(1, this.built.length - 1));
    await this.chooseBest(bench, state);
    const metrics: StepMetrics = { ...progress.finishStep(state.step), ...this.sizeMetrics(), moves };
    await recordMetrics(run, metrics);
    await saveSearchState(run, (this.state = { ...state, metrics }));
    progress.listener.onStep?.(metrics);
  }

  /** No program may pay for another, so a plan that leaves one larger than it is plain never counts. */
  private async chooseBest(bench: Bench, { step, plain }: Pick<SearchState, 'step' | 'plain'>): Promise<void> {
    const { run, progress } = this.session;
    let smallest: { plan: Plan; build: Build } | undefined;
    for (const { plan, build } of this.built.splice(0)) {
      if (!build) continue;
      if (build instanceof BuildFailure) {
        const { unit: name, reason, stderr, reproducer } = build;
        const failure = { corpus: 0, name, step, reason, stderr, reproducer };
        await appendFile(run.file('failures.jsonl'), `${JSON.stringify(failure)}\n`);
        progress.listener.onFailure?.(failure);
        continue;
      }
      const isSmaller = build.text < (smallest?.build.text ?? addComparisons(this.best.report.programs).policy);
      if (isSmaller && [...plain].every(([name, { text }]) => build.programs.get(name)!.text <= text))
        smallest = { plan, build };
    }
    if (smallest)
      await this.store(bench, {
        plan: smallest.plan,
        report: reportOn(this.searcher, bench.space, plain, { ...smallest, step }),
      });
  }

  private async store({ inputs }: Bench, { plan, report }: BestPlan): Promise<void> {
    const whole = plainPlan(inputs.recorded, plan.compiler);
    const over = <Unit extends { name: string }>(all: Unit[], tuned: Unit[]): Unit[] => [
      ...new Map([...all, ...tuned].map((unit) => [unit.name, unit])).values(),
    ];
    this.keep({
      report,
      plan: { ...plan, modules: over(whole.modules, plan.modules), programs: over(whole.programs, plan.programs) },
    });
    await writeBestPlan(this.session.run, this.best);
  }

  private keep(best: BestPlan): void {
    this.best = best;
    this.session.progress.bestStep = best.report.step;
  }

  private sizeMetrics(): Pick<StepMetrics, 'reward_mean'> & Partial<StepMetrics> {
    const { programs, decisions } = this.best.report;
    return { reward_mean: addComparisons(programs).reward, ...programMetrics({ programs }), decisions };
  }
}

function unlessBuildFailure(error: unknown): BuildFailure {
  if (error instanceof BuildFailure) return error;
  throw error;
}

function missingBest(run: string): never {
  throw new UserError(`${run} has lost its best.json. Restore it, or start a new search.`);
}
