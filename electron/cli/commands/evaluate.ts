import { type Command, Option } from 'commander';
import { MODES, type ProblemName, type RunConfig } from '../../../shared/run-config';
import { readSubsetFile } from '../../corpus/subset-file';
import { loadPolicy } from '../../policy/policy-file';
import { evaluatePolicy, type Evaluation } from '../../runs/evaluate';
import { type CompilerOptions, positiveNumber, withCompilerOptions } from '../options';
import { withProgress } from '../progress';
import { amount, describeFailure, describeTotals, percent } from './reports';

interface EvaluateFlags extends CompilerOptions {
  policy: string;
  corpus: string;
  subset?: string;
  timeout?: number;
  mode?: RunConfig['mode'];
  cache: boolean;
  json?: boolean;
}

export function addEvaluateCommand(program: Command): void {
  withCompilerOptions(program.command('evaluate'))
    .description("compare a policy with LLVM's heuristic on a corpus")
    .requiredOption('--policy <dir>', 'an exported policy or a checkpoint')
    .requiredOption('--corpus <dir>', 'the corpus to compile')
    .option('--subset <file>', 'a list of the module names to use')
    .option('--timeout <seconds>', 'the longest that one compile may take (default: 60)', positiveNumber)
    .addOption(new Option('--mode <name>', 'development needs a clang built with TFLite (default: interactive)').choices(MODES))
    .option('--no-cache', 'compile even what has been compiled before')
    .option('--json', 'print the result as JSON')
    .action(evaluate);
}

async function evaluate({ policy: folder, corpus, subset, timeout, json, ...options }: EvaluateFlags): Promise<void> {
  const policy = await loadPolicy(folder);
  const corpora = [{ path: corpus, subset: subset === undefined ? undefined : await readSubsetFile(subset) }];
  const evaluation = await withProgress((context) => evaluatePolicy(policy, { ...options, corpora, timeoutSeconds: timeout }, context));
  for (const failure of evaluation.failures) console.error(`Left out ${describeFailure(failure)}`);
  console.log(json ? JSON.stringify(evaluation, null, 2) : describeEvaluation(evaluation, policy.problem));
}

function describeEvaluation(evaluation: Evaluation, problem: ProblemName): string {
  const line = (name: string, ...cells: (string | number)[]): string => `${cells.map((cell) => String(cell).padStart(10)).join('')}  ${name}`;
  return [
    line('module', 'baseline', 'policy', 'saved'),
    ...evaluation.modules.map(({ name, baseline, policy, reward }) => line(name, amount(baseline), amount(policy), percent(reward))),
    describeTotals(`${evaluation.modules.length} modules`, evaluation, problem),
  ].join('\n');
}
