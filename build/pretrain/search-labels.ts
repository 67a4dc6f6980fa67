// Turns a search of one project into labelled decisions: what the advisor is asked, and the bytes that hang on each callee.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { groups } from 'd3-array';
import { columnOf } from '../../electron/compiler/tensor-spec';
import { loadPrograms, type Program, type ProgramModule } from '../../electron/corpus/program';
import { joinFloats } from '../../electron/learners/fitting/arrays';
import { randomNetwork } from '../../electron/policy/network';
import { plainPlan } from '../../electron/policy/plan/matching';
import type { Plan, Tuning } from '../../electron/policy/plan/plan';
import { compileFlags } from '../../electron/policy/plan/tuning-flags';
import { outputSpecOf, type Policy } from '../../electron/policy/policy';
import { inlining } from '../../electron/problems/inlining/inlining';
import { CallGraph } from '../../electron/problems/inlining/search/call-graph';
import { choicesOf, planOf } from '../../electron/problems/inlining/search/choices';
import { type FunctionMove, FunctionMoves } from '../../electron/problems/inlining/search/function-moves';
import type { State } from '../../electron/problems/inlining/search/search';
import type { Actor } from '../../electron/rollouts/actor';
import { listOfSites } from '../../electron/rollouts/call-sites';
import { PlanBuilder } from '../../electron/rollouts/plans/plan-builder';
import { writeTuning } from '../../electron/rollouts/plans/tuned-compile';
import type { Trajectory } from '../../electron/rollouts/problem';
import { observationAt } from '../../electron/rollouts/trajectory-recorder';
import { withWorkers, type Workers } from '../../electron/rollouts/workers';
import { runConfigSchema } from '../../electron/training/folder/config-schema';
import { RunFolder } from '../../electron/training/folder/run-folder';
import { loadSearchState, readBestPlan } from '../../electron/training/search/search-files';
import { trainRun } from '../../electron/training/train-run';
import { Random } from '../../shared/random';
import { sum } from '../../shared/statistics';
import { type Callee, type Labels, MOST_COST } from './labels';

export interface SearchLabels extends Labels {
  /** The runs of clang that they took. */
  compiles: number;
}

const SEARCH = { steps: 4, search: { trials: 2, inliningOnly: true } };
/** Some projects are one huge module. */
export const TIMEOUT_SECONDS = 600;

/** By their keys. */
type Moves = ReadonlyMap<string, { gain: number; subjects?: string[] }>;

export async function labelsBySearch(corpus: string, folder: string): Promise<SearchLabels> {
  const config = runConfigSchema.parse({
    corpora: [{ path: corpus }],
    learner: 'search',
    timeoutSeconds: TIMEOUT_SECONDS,
    ...SEARCH,
  });
  const run = existsSync(folder) ? new RunFolder(folder) : await RunFolder.create(folder, config);
  const { error } = (await run.status()).state === 'finished' ? {} : await trainRun(run, {}, {});
  if (error) throw new Error(error);
  const { plan, report } = (await readBestPlan(run))!;
  const [program] = await loadPrograms(corpus);
  const { results } = (await loadSearchState(run))!.searcher as State;
  return withWorkers(
    { problem: 'inlining', timeoutSeconds: TIMEOUT_SECONDS },
    new AbortController().signal,
    async (workers) => {
      const [atStart, atEnd] = await movesOf(plan, program, workers);
      const replays = plan.modules.map(({ name, tuning }, at) =>
        replay(program.compiles[name], tuning, path.join(workers.scratch, `tuning-${at}`), workers),
      );
      const trajectories = (await Promise.all(replays)).filter((trajectory) => trajectory !== undefined);
      return {
        features: trajectories[0].features,
        rows: joinFloats(trajectories.map(({ observations }) => observations)),
        callees: calleesOf(
          trajectories,
          new Map([...savingsOfInlining(atEnd), ...savingsOfInlining(results)]),
          copiesOf([...atStart.values(), ...atEnd.values()]),
        ),
        plainText: report.programs[0].baseline,
        compiles: (await run.metrics()).at(-1)!.compiles + 2 * plan.modules.length,
      };
    },
  );
}

/** A plan's attributes steer the heuristic, and spoil the cost that the advisor is told. So its answers are replayed without them. */
async function replay(
  module: ProgramModule,
  tuning: Tuning,
  stem: string,
  workers: Workers,
): Promise<Trajectory | undefined> {
  const flags = [...module.flags, ...compileFlags(writeTuning({ ...tuning, keptCalls: [] }, stem), stem)];
  const taught = await workers.rollout({ ...module, flags }, { kind: 'heuristic' }, { unlimited: true });
  if (!taught.ok) throw new Error(`${module.name}: ${taught.reason}`);
  const { features, actions } = taught.trajectory;
  if (actions.length === 0) return undefined;
  const actor: Actor = { kind: 'greedy', policy: blankPolicy(features), overrides: [...actions.entries()] };
  const clean = await workers.rollout(module, actor, { unlimited: true, trace: true });
  if (!clean.ok) throw new Error(`${module.name}: ${clean.reason}`);
  return clean.trajectory.sites && clean.trajectory;
}

/** What the search expects of each move, before and after it. It knows which code is dead, folded, or kept by another module. */
async function movesOf(plan: Plan, program: Program, workers: Workers): Promise<Map<string, FunctionMove>[]> {
  const builder = new PlanBuilder([program], workers);
  const { modules, programs } = builder;
  const space = {
    programs,
    modules,
    surveys: await builder.survey(),
    options: [],
    plain: plainPlan(programs, plan.compiler),
  };
  return Promise.all(
    [space.plain, plan].map(async (each) => {
      const choices = choicesOf(space, each);
      const graph = new CallGraph(await builder.build(planOf(space, choices)), space);
      return new Map(new FunctionMoves(space).all(graph, choices).map((move) => [move.key, move]));
    }),
  );
}

export function blankPolicy(features: Policy['features']): Policy {
  return {
    problem: 'inlining',
    features,
    inputs: [{ feature: 0, shape: 'log', gain: 1, mean: 0, spread: 1 }],
    network: randomNetwork([1, 1], new Random()),
    outputSpec: outputSpecOf(inlining.decision),
  };
}

/** By callee: what inlining all its calls saved, or cost. */
function savingsOfInlining(results: Moves): Map<string, number> {
  const savings = new Map<string, number>();
  for (const [key, { gain, subjects = [] }] of results) {
    const sign = /^(inline|chain) /.test(key) ? 1 : key.startsWith('keep ') ? -1 : 0;
    for (const name of sign === 0 ? [] : subjects)
      savings.set(name, Math.max(savings.get(name) ?? -Infinity, (sign * gain) / subjects.length));
  }
  return savings;
}

function copiesOf(moves: FunctionMove[]): Map<string, number> {
  return new Map(
    moves
      .filter(({ kind }) => kind === 'inline')
      .flatMap(({ subjects, users, perCall }) => {
        const bytes = -perCall.gain * sum(users.map(([, calls]) => calls));
        return subjects.map((name) => [name, Math.max(0, bytes) / subjects.length]);
      }),
  );
}

/** No move is made of a trivial callee, nor of one whose callers the link drops, so those are left out. */
function calleesOf(trajectories: Trajectory[], savings: Map<string, number>, copies: Map<string, number>): Callee[] {
  const cost = columnOf(trajectories[0].features, inlining.decisiveFeature!);
  const calls = trajectories
    .flatMap((trajectory) =>
      listOfSites(trajectory.sites).map(({ callee }, at) => ({ callee, cost: observationAt(trajectory, at)[cost] })),
    )
    .map((call, row) => ({ ...call, row }))
    .filter((call) => savings.has(call.callee) && call.cost > MOST_COST);
  return groups(calls, ({ callee }) => callee).map(([name, own]) => {
    const saving = savings.get(name)!;
    const bytes = Math.max(copies.get(name) ?? 0, -saving);
    return { freed: saving + bytes, calls: own.map(({ row }) => ({ row, bytes: bytes / own.length })) };
  });
}
