import { UserError } from '../../../shared/errors';
import type { RunConfig } from '../../../shared/run-config';
import { attempt } from '../../compiler/subprocess';
import type { Compiler } from '../../compiler/toolchain';
import type { Program } from '../../corpus/program';
import { loadWholeBuild } from '../../evaluation/whole-build';
import { contentHash, hash } from '../../file-identity';
import { OPTIONS } from '../../policy/plan/options';
import type { Plan } from '../../policy/plan/plan';
import type { Policy } from '../../policy/policy';
import { loadSearchStart } from '../initial-policy';

export interface SearchInputs {
  /** Those that are searched. */
  programs: Program[];
  /** Every program of the build. The plan names them all, so that the launcher knows the others for what they are. */
  recorded: Program[];
  initial?: Plan | Policy;
}

/** Settings that a search cannot meet are refused, not ignored. */
export async function loadSearchInputs(config: RunConfig, compiler: Compiler): Promise<SearchInputs> {
  const { corpora, programs: wanted, initialPolicy, rewardCommand } = config;
  if (rewardCommand || config.objective === 'object')
    throw new UserError('A search shrinks the linked programs. Leave out the reward command and the objective.');
  const [{ path }] = corpora;
  const recorded = await loadWholeBuild(corpora, compiler);
  const unknown = wanted?.find((name) => !recorded.some((program) => program.name === name));
  if (unknown !== undefined)
    throw new UserError(
      `${path} has no program "${unknown}". Choose from ${recorded.map(({ name }) => name).join(', ')}.`,
    );
  return {
    programs: recorded.filter(({ name }) => wanted?.includes(name) ?? true),
    recorded,
    initial: initialPolicy === undefined ? undefined : await loadSearchStart(initialPolicy, config),
  };
}

/** Files count by their contents, so a corpus may move. */
export function identityOf(programs: readonly Program[]): string {
  const parts = programs.map(({ name, args, inputs, compiles }) => {
    const modules = Object.values(compiles).map(({ bitcode, flags }) => [contentHash(bitcode), flags.length]);
    return [name, args, inputs, modules];
  });
  return hash(JSON.stringify(parts));
}

/** An older LLVM lacks some of a plan's options, and one that was built for other targets lacks theirs. */
export async function optionsOf(compiler: Compiler): Promise<Set<string>> {
  const { stdout } = await attempt(compiler.path, ['-cc1', '-mllvm', '--help-list-hidden'], { timeoutSeconds: 60 });
  const known = new Set(stdout.match(/(?<=^ +-)-[\w-]+/gm));
  const isKnown = ({ word, stage }: (typeof OPTIONS)[number]): boolean =>
    stage === 'linker' || stage === 'pipeline' || known.has(word.split('=')[0]);
  return new Set(OPTIONS.filter(isKnown).map(({ word }) => word));
}
