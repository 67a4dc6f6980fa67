import type { Command } from 'commander';
import { UserError } from '../../../shared/errors';
import { describeTrace } from '../../../shared/policy-listing';
import { writeTrace } from '../../inspection/trace/trace';
import { type CompilerOptions, wholeNumber, withCompilerOptions } from '../options';
import { withProgress } from '../progress';
import { chooseModules, type ModuleFlags, withModuleOptions } from './corpus-choices';
import { choosePolicy, type PolicyFlags, withPolicyOptions } from './policy-choices';
import { describeFailure } from './reports';

interface TraceFlags extends CompilerOptions, ModuleFlags, PolicyFlags {
  out: string;
  flips?: number;
  seed?: number;
  cache: boolean;
}

export function addTraceCommand(program: Command): void {
  const command = withModuleOptions(withCompilerOptions(program.command('trace')));
  withPolicyOptions(command, 'an exported policy, or a checkpoint')
    .description("write each decision with its features, LLVM's choice and the policy's")
    .requiredOption('--out <file>', 'a CSV file, or JSON Lines if it ends in .jsonl')
    .option('--flips <n>', 'flip this many decisions of each module, and measure each with a compile', wholeNumber(0))
    .option('--seed <n>', 'chooses the flips (default: 0)', wholeNumber(0))
    .option('--no-cache', 'compile even what has been compiled before')
    .action(trace);
}

async function trace(flags: TraceFlags): Promise<void> {
  const policy = await choosePolicy(flags);
  const options = { ...flags, corpora: await chooseModules(flags), timeoutSeconds: flags.timeout };
  const summary = await withProgress((context) => writeTrace(policy, options, context));
  for (const failure of summary.failures) console.error(`Left out ${describeFailure(failure)}`);
  console.log(describeTrace(summary, flags.out));
  if (summary.failures.length > 0)
    throw new UserError('The trace lacks what failed above. Mend those modules, or leave them out with --subset.');
}
