// One build of a project in which a policy answers: what it was asked, and where each function ended up in the real link.
import path from 'node:path';
import type { FunctionSize } from '../../electron/compiler/objects/summary';
import { linkOf, loadPrograms } from '../../electron/corpus/program';
import { UNTUNED } from '../../electron/policy/plan/plan';
import type { Actor } from '../../electron/rollouts/actor';
import { type Linked, linkPlannedTask } from '../../electron/rollouts/plans/link-task';
import { surveyTask } from '../../electron/rollouts/plans/survey-task';
import type { Trajectory } from '../../electron/rollouts/problem';
import { withWorkers, type Workers } from '../../electron/rollouts/workers';
import { TIMEOUT_SECONDS } from './search-labels';

export interface RolledModule {
  trajectory: Trajectory;
  functions: Map<string, FunctionSize>;
}

export interface RolledProject {
  /** In the order of the link. */
  modules: RolledModule[];
  symbols: Linked['symbols'];
  text: number;
  isShared: boolean;
}

export function rollOut(corpus: string, actor: Actor): Promise<RolledProject> {
  return onWorkers(async (workers) => {
    const [program] = await loadPrograms(corpus);
    const objectOf = (name: string): string => path.join(workers.scratch, `${program.modules.indexOf(name)}.o`);
    const modules = await Promise.all(
      program.modules.map(async (name) => {
        const options = { trace: true, keepObjectAt: objectOf(name), cacheObject: true };
        const result = await workers.rollout(program.compiles[name], actor, options);
        if (!result.ok) throw new Error(`${name}: ${result.reason}`);
        return { trajectory: result.trajectory, functions: result.object.functions };
      }),
    );
    const link = linkOf(program, objectOf);
    const job = { link, isLto: false, keepsBytes: false, tuning: UNTUNED, timeoutSeconds: TIMEOUT_SECONDS };
    const linked = await workers.compute(linkPlannedTask, job);
    if ('failure' in linked) throw new Error(linked.failure);
    return { modules, symbols: linked.symbols, text: linked.text, isShared: program.kind === 'shared' };
  });
}

/** The functions that stay however the inliner answers: their address is taken, or a module calls them without their code. */
export function pinnedIn(corpus: string): Promise<Set<string>> {
  return onWorkers(async (workers) => {
    const [{ compiles }] = await loadPrograms(corpus);
    const clang = workers.settings.compiler.path;
    const surveys = Object.values(compiles).map(({ bitcode }) => workers.compute(surveyTask, { clang, bitcode }));
    return new Set((await Promise.all(surveys)).flatMap(({ addressed, declared }) => [...addressed, ...declared]));
  });
}

function onWorkers<T>(work: (workers: Workers) => Promise<T>): Promise<T> {
  return withWorkers({ problem: 'inlining', timeoutSeconds: TIMEOUT_SECONDS }, new AbortController().signal, work);
}
