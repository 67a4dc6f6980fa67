import type { Command } from 'commander';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { describeFit } from '../../../shared/plan-report';
import type { PolicyEvaluation } from '../../../shared/policy-listing';
import type { RunConfig } from '../../../shared/run-config';
import { evaluate } from '../../evaluation/evaluate';
import { isPlan } from '../../policy/policy-or-plan';
import { type CompilerOptions, modeOption, percentage, withCompilerOptions } from '../options';
import { withProgress } from '../progress';
import { chooseModules, type ModuleFlags, withModuleOptions } from './corpus-choices';
import { decidingFigure, requireSaving } from './min-saving';
import { choosePolicies, type PolicyFlags, withPolicyOptions } from './policy-choices';
import {
  amount,
  describeChosen,
  describeFailure,
  describePrograms,
  describeTotals,
  LINKED_NOTE,
  saving,
} from './reports';

interface EvaluateFlags extends CompilerOptions, ModuleFlags, PolicyFlags {
  mode?: RunConfig['mode'];
  cache: boolean;
  minSaving?: number;
  json?: boolean;
}

export function addEvaluateCommand(program: Command): void {
  const command = withModuleOptions(withCompilerOptions(program.command('evaluate')));
  withPolicyOptions(command, 'an exported policy or plan, or a checkpoint; repeat it to evaluate each in turn')
    .description("compare a policy with LLVM's heuristic on a corpus")
    .addOption(modeOption())
    .option('--no-cache', 'compile even what has been compiled before')
    .option(
      '--min-saving <percent>',
      'fail unless the policy saves this much: in the programs of a recorded corpus',
      percentage,
    )
    .option('--json', 'print the result as JSON')
    .action(evaluateEach);
}

async function evaluateEach({ json, minSaving, ...options }: EvaluateFlags): Promise<void> {
  const { names, policies } = await choosePolicies(options);
  const corpora = await chooseModules(options);
  const nameOf = (module: { corpus: number; name: string }): string =>
    corpora.length > 1 ? path.join(corpora[module.corpus].path, module.name) : module.name;
  const evaluations: (PolicyEvaluation & { policy: string })[] = [];
  for (const [index, policy] of policies.entries()) {
    const evaluation = await withProgress((context) =>
      evaluate(policy, { ...options, corpora, timeoutSeconds: options.timeout }, context),
    );
    evaluations.push({ policy: names[index], ...evaluation });
    for (const failure of evaluation.failures) {
      console.error(
        `${failure.underPolicy ? 'The policy failed on' : 'Left out'} ${describeFailure({ ...failure, name: nameOf(failure) })}`,
      );
    }
    if (json) continue;
    if (isPlan(policy)) {
      console.log([names[index], ...describePrograms(evaluation), describeFit(evaluation.plan!)].join('\n'));
      continue;
    }
    const { modules, total, linked, coverage } = evaluation;
    console.log(
      [
        line('module', 'baseline', 'policy', ''),
        ...modules.map((module) =>
          line(nameOf(module), amount(module.baseline), amount(module.policy), saving(module.reward)),
        ),
        describeTotals(
          names[index],
          { ...coverage, total, linked },
          { problem: policy.problem, profiled: 'executed' in evaluation },
        ),
        ...describeChosen(evaluation.chosen),
        ...describePrograms(evaluation),
      ].join('\n'),
    );
  }
  if (json) console.log(JSON.stringify(evaluations.length > 1 ? evaluations : evaluations[0], null, 2));
  else if (!policies.every(isPlan)) console.log(LINKED_NOTE);
  if (evaluations.some(({ failures }) => failures.length > 0)) {
    throw new UserError(
      'Not every module could be measured, so the totals are not whole. Mend those above, or leave them out with --subset.',
    );
  }
  if (minSaving === undefined) return;
  evaluations.forEach((evaluation, index) =>
    requireSaving(names[index], decidingFigure(evaluation, policies[index]), minSaving),
  );
}

function line(name: string, baseline: string, policy: string, change: string): string {
  return `${baseline.padStart(10)}${policy.padStart(10)}${change.padStart(16)}  ${name}`;
}
