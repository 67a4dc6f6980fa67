import { UserError } from '../../shared/errors';
import { countRules } from '../../shared/flag-rules';
import type { CorpusChoice } from '../../shared/run-config';
import type { Compiler } from '../compiler/toolchain';
import { loadPrograms, type Program } from '../corpus/program';

/** The programs of the one recorded build that a plan is made for or measured on. */
export async function loadWholeBuild(corpora: readonly CorpusChoice[], compiler: Compiler): Promise<Program[]> {
  const [{ path, subset, flagRules }] = corpora;
  if (corpora.length > 1) throw new UserError('A plan is for one build. Name one corpus.');
  if (subset || countRules(flagRules) > 0) {
    throw new UserError(
      `A plan is for whole programs as they were recorded. Leave out the ${subset ? 'subset' : 'flag rules'}.`,
    );
  }
  const programs = await loadPrograms(path, compiler);
  if (programs.length > 0) return programs;
  throw new UserError(
    `${path} has no recorded program, which a plan needs. Record a build with "whittle cc --record CORPUS" as its compiler and linker launcher.`,
  );
}

/** No sentence if the plain build here gives what was recorded. */
export function driftNote({ name, recordedText }: Pick<Program, 'name' | 'recordedText'>, text: number): string[] {
  if (text === recordedText) return [];
  return [
    `${name} had ${recordedText} bytes when it was recorded, and has ${text} when it is built plain here. ` +
      'The compiler, the linker or a system library is another now, so record the build again.',
  ];
}
