// A compile in which the policy always chose as LLVM would is the plain compile, and the guard needs no second one.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Advisor } from '../compiler/advisor-protocol';
import { remarkFlags, splitRemarks } from '../compiler/remarks';
import type { Problem } from '../rollouts/problem';
import type { Invocation } from './invocation';
import { programFile } from './program-file';

/** Watches one compile with the policy. */
export interface AgreementWatch {
  /** For `-cc1`. */
  flags: string[];
  /** The same advisor, which sees no more than it would without the flags. */
  overhear: (advisor: Advisor) => Advisor;
  /** The file for all that the compiler prints. */
  outputFile: string;
  /** Afterwards: whether clang alone would have done just the same. */
  wasPlain: () => boolean;
}

/** Undefined where agreement cannot be seen, or would not show the two compiles to be alike. */
export function watchAgreement(
  { teacher: { told }, remarksPass, wasCutShort }: Problem,
  compiler: string,
  { sources, companions, reportsOnCode, recordsCommand }: Invocation,
  scratch: string,
): AgreementWatch | undefined {
  const showsAdvisor = reportsOnCode || recordsCommand || companions.includes('.opt.yaml');
  if (!told || showsAdvisor || sources.length !== 1 || versionOf(compiler) < told.sinceVersion) return undefined;
  const [remarksFile, outputFile] = ['remarks.yaml', 'output'].map((name) => path.join(scratch, name));
  let [compiles, agreed] = [0, false];
  const overhear: AgreementWatch['overhear'] = (advisor) => (header) => {
    const isTold = header.features.at(-1)?.name === told.feature;
    // One source may be compiled for several architectures, and each overwrites the remarks.
    agreed = ++compiles === 1 && isTold;
    if (!isTold) return advisor(header);
    const decide = advisor({ ...header, features: header.features.slice(0, -1) });
    return (observation, context) => {
      const choice = observation[observation.length - 1];
      const compare = (answer: number): number => {
        agreed &&= answer === choice;
        return answer;
      };
      const answer = decide(observation.subarray(0, -1), context);
      return typeof answer === 'number' ? compare(answer) : answer.then(compare);
    };
  };
  return {
    flags: [...told.flags, ...remarkFlags(remarksPass, remarksFile)],
    overhear,
    outputFile,
    // Diagnostics are left to the plain compile, which has the user's terminal. Only a remark tells of the growth limit.
    wasPlain: () =>
      agreed && statSync(outputFile).size === 0 && !wasCutShort?.(splitRemarks(readFileSync(remarksFile))),
  };
}

/**
 * The major version, or 0 for a wrapper or ccache. Asking clang would take as long as a small compile, so this reads the
 * name of the folder in which clang finds its own headers.
 */
function versionOf(compiler: string): number {
  const file = programFile(compiler) ?? '';
  const resources = path.join(file, '../../lib/clang');
  if (!path.basename(file).startsWith('clang') || !existsSync(resources)) return 0;
  const versions = readdirSync(resources).map((name) => parseInt(name) || 0);
  return versions.length > 0 ? Math.min(...versions) : 0;
}
