import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { attempt } from '../../compiler/subprocess';
import { contentHash, hash } from '../../file-identity';
import { firstError } from '../driver';
import { flagName, PROFILE_FLAGS, UNWANTED_FOR_BITCODE, UNWANTED_FOR_SOURCE, valueOf, withoutFlags } from '../flags';
import { renameInputs } from '../input-flags';
import type { Compile } from '../recording';
import { isWithin, nameOf } from './build-folder';
import { ACTIONS, ltoOf } from './driver-jobs';
import type { Session } from './session';
import { storeModule, storeProfile } from './store';

/** Say what kind of object a compile makes for the link. */
const LTO_FLAGS: ReadonlySet<string> = new Set(['-flto', '-flto-unit', '-ffat-lto-objects', '-emit-llvm-uselists']);
/**
 * The bitcode is the front end's own. Code generation depends on the order of use lists, and a decision is replayed by the
 * place of its call, which any request for remarks has clang track.
 */
const FRONT_END_ONLY = ['-emit-llvm-bc', '-disable-llvm-passes', '-emit-llvm-uselists', '-Rpass=nothing'];

/**
 * Runs the front end of a `-cc1` job again, and stores its bitcode. `source` differs from the job's input where an earlier
 * job made that, and `output` from its output where the object was a temporary one.
 */
export async function recordModule(
  job: string[],
  { source, output, sources }: Pick<Compile, 'source' | 'output' | 'sources'>,
  session: Session,
): Promise<{ module: string; object: string }> {
  const { directory, buildFolder, scratch, signal } = session;
  const [clang, ...words] = job.slice(0, -3);
  if (source === '-' || /^\/(dev|proc)\//.test(source))
    throw new UserError('its source came through a pipe. Compile it from a file');
  if (valueOf(words, '-fthinlto-index'))
    throw new UserError('it is a backend of distributed ThinLTO. Let the linker run the backends');
  const without = (unwanted: ReadonlySet<string>, flags: string[]): string[] =>
    withoutFlags(flags, (word) => unwanted.has(flagName(word)) && !LTO_FLAGS.has(flagName(word)));

  const bitcode = path.join(scratch, `${randomUUID()}.bc`);
  const frontEnd = without(UNWANTED_FOR_SOURCE, words).filter((word) => !ACTIONS.includes(word));
  const outcome = await attempt(clang, [...frontEnd, ...FRONT_END_ONLY, '-o', bitcode, ...job.slice(-3)], {
    cwd: directory,
    signal,
  });
  if (outcome.failure) throw new UserError(`clang cannot make its bitcode: ${firstError(outcome)}`);

  const lto = ltoOf(words);
  const exact = await withFilesKept(without(UNWANTED_FOR_BITCODE, words), session);
  const native = withoutFlags(exact, (word) => LTO_FLAGS.has(flagName(word))).map((word) =>
    ACTIONS.includes(word) ? '-emit-obj' : word,
  );
  const objectFile = path.resolve(directory, valueOf(words, '-o')!);
  const isTemporary = isWithin(scratch, objectFile);
  const object = isTemporary ? hash([contentHash(bitcode), ...exact].join('\0')) : contentHash(objectFile);
  const [sourceName, outputName] = [source, output].map((file) => nameOf(path.resolve(directory, file), buildFolder));
  const module = await storeModule(session, {
    name: isTemporary ? `${outputName}.objects/${sourceName}.o` : outputName,
    compile: { source, output, sources, clang, lto, object },
    bitcode: await readFile(bitcode),
    flags: native,
    ltoFlags: lto === 'none' ? undefined : exact,
  });
  return { module, object };
}

/** The command will run from another folder. Profiles are copied in, and other files get their whole paths. */
function withFilesKept(flags: string[], { root, directory }: Session): Promise<string[]> {
  return Promise.all(
    renameInputs(flags, (file) => path.resolve(directory, file)).map(async (word) => {
      const flag = flagName(word);
      return PROFILE_FLAGS.has(flag)
        ? `${flag}=${await storeProfile(root, await readFile(word.slice(flag.length + 1)))}`
        : word;
    }),
  );
}
