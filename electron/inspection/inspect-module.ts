import type { CallContext } from '../../shared/call';
import type { Decision, ModuleInspection, ModuleKey } from '../../shared/inspection';
import { shellQuote } from '../../shared/shell-quote';
import { listOfSites } from '../rollouts/call-sites';
import type { RunFolder } from '../training/folder/run-folder';
import { checkpointAt } from './checkpoint';
import { choicesOf } from './choices';
import { demangler } from '../compiler/demangle';
import { functionChanges } from './function-changes';
import { withRunCompiler } from './run-compiler';
import { sourceLines } from './source-lines';

const UNMATCHED =
  "clang's remarks could not be matched to its questions in this module, so the decisions name no function.";

export interface ModuleAtStep {
  module: ModuleKey;
  step?: number;
}

export async function inspectModule(
  run: RunFolder,
  wanted: ModuleAtStep,
  context: CallContext,
): Promise<ModuleInspection> {
  const { step, policy } = await checkpointAt(run, wanted.step);
  return withRunCompiler(run, context, async (compiler) => {
    const clang = compiler.workers.settings.compiler;
    const module = await compiler.module(wanted.module);
    compiler.begin(`Compiling with the checkpoint of step ${step}`, 2);
    const [plain, rollout] = await Promise.all([
      compiler.rollout(module, { kind: 'plain' }),
      compiler.rollout(module, { kind: 'greedy', policy }, { trace: true, askHeuristic: true }),
    ]);
    const sites = listOfSites(rollout.trajectory.sites);
    const functions = functionChanges(
      plain,
      rollout,
      sites.flatMap(({ caller, callee }) => [caller, callee].filter(Boolean)),
    );
    const indexes = new Map<string | undefined, number>(functions.map(({ symbol }, index) => [symbol, index]));
    const demangle = await demangler(
      clang,
      functions.map(({ symbol }) => symbol),
      context.signal,
    );
    const sources = await sourceLines(
      sites.flatMap(({ location }) => location ?? []),
      module.flags,
    );
    const { choices, features, values } = choicesOf(policy, rollout);
    const decisions = choices.map((choice, index): Decision => {
      const { caller, callee, location } = sites.at(index) ?? {};
      return {
        ...choice,
        caller: indexes.get(caller),
        callee: indexes.get(callee),
        location,
        source: sources.get(location ?? ''),
      };
    });
    return {
      step,
      decisions,
      features,
      values,
      command: shellQuote([clang.path, ...module.flags, '-x', 'ir', module.bitcode, '-o', 'module.o']),
      before: plain.cost,
      after: rollout.cost,
      seconds: rollout.seconds,
      baselineSeconds: plain.seconds,
      functions: functions.map((change) => ({ ...change, name: demangle(change.symbol) })),
      caveats: [...compiler.caveats, ...(sites.length < decisions.length ? [UNMATCHED] : [])],
    };
  });
}
