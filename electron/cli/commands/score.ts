import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { UserError } from '../../../shared/errors';
import { notesOn } from '../../../shared/test-projects';
import { writeJson } from '../../files';
import { measureOnTerms, type Score, SCORE_SUFFIX, termsOf } from '../../library/report/score';
import { runsAt } from '../../library/run-folders';
import { isAgent } from '../../policy/agent/agent';
import { isPlan } from '../../policy/policy-or-plan';
import { ancestryOfPolicy } from '../../training/folder/ancestry';
import { LEARNERS } from '../../training/folder/config-schema';
import { type CompilerOptions, withCompilerOptions } from '../options';
import { withProgress } from '../progress';
import { choosePolicy, type PolicyFlags, withPolicyOptions } from './policy-choices';
import { describeProjects } from './reports';

const SEED_PLACEHOLDER = '{seed}';

export function addScoreCommand(program: Command): void {
  withPolicyOptions(withCompilerOptions(program.command('score')), 'a policy that was made elsewhere')
    .summary("measure an agent or a policy on a sweep's test projects, as a row of its report")
    .description(
      "Measures an agent or a policy on a sweep's test projects, as a row of its report. " +
        `If its command or its path holds ${SEED_PLACEHOLDER}, that is done for each of the sweep's seeds.`,
    )
    .argument('<sweep>', 'a folder of runs, or a run')
    .requiredOption('--name <name>', 'the name of the row; it replaces an earlier score of that name', rowName)
    .action(score);
}

function rowName(text: string): string {
  if (LEARNERS.includes(text))
    throw new InvalidArgumentError("That is one of Whittle's learners. Choose another name.");
  if (/^[^./\\\p{Cc}][^/\\\p{Cc}]{0,59}$/u.test(text)) return text;
  throw new InvalidArgumentError('It names a file too, so give at most 60 characters, with no slash and no dot first.');
}

async function score(folder: string, flags: CompilerOptions & PolicyFlags & { name: string }): Promise<void> {
  const terms = await termsOf(await runsAt([folder]));
  const { problem } = terms.config;
  const [typed = ''] = flags.policy ?? flags.policyCommand ?? [];
  const results: Score['results'] = [];
  for (const seed of typed.includes(SEED_PLACEHOLDER) ? terms.seeds : [undefined]) {
    const fill = (text: string): string => text.replaceAll(SEED_PLACEHOLDER, String(seed));
    const [folders, lines] = [flags.policy?.map(fill), flags.policyCommand?.map(fill)];
    const policy = await choosePolicy({ problem: lines && problem, ...flags, policy: folders, policyCommand: lines });
    if (isPlan(policy)) throw new UserError('A plan is for its own programs, so none is held out. Name a policy.');
    const ancestry = isAgent(policy) ? undefined : await ancestryOfPolicy(fill(typed));
    const testProjects = await withProgress((context) => measureOnTerms({ policy, ancestry }, terms, flags, context));
    results.push({ seed, testProjects });
    console.log([fill(typed), ...describeProjects(testProjects, problem), ...notesOn(testProjects)].join('\n'));
  }
  const file = path.join(folder, flags.name + SCORE_SUFFIX);
  await writeJson(file, { version: 1, policy: typed, problem, results } satisfies Score);
  console.error(`Saved as ${file}, which "whittle report" finds there.`);
}
