import * as z from 'zod';
import { UserError } from '../../../shared/errors';
import { keyOf } from '../../../shared/inspection';
import type { RunSetup } from '../../../shared/run-records';
import { flagName, PROFILE_FLAGS } from '../../corpus/flags';
import { inputsOf, renameInputs } from '../../corpus/input-flags';
import { contentHash, hash, MISSING } from '../../file-identity';
import { ifPresent, readJson, writeWhole } from '../../files';
import type { RunModule } from '../run-modules';
import type { RunFolder } from './run-folder';

/** Files count by their contents, not by their paths, so a corpus may move. */
const identitySchema = z.object({ bitcode: z.string(), command: z.string(), files: z.string(), rank: z.int() });
type Identity = z.infer<typeof identitySchema>;
const inputsSchema = z.object({ version: z.literal(1), modules: z.record(z.string(), identitySchema) });

/** `RUN/inputs.json`: what each module was when the run first used it. A large corpus is read only as far as it is used. */
export class RunInputs {
  private readonly digests: Map<string, string | undefined>;

  private constructor(
    private readonly run: RunFolder,
    setup: RunSetup,
    private readonly known: Record<string, Identity>,
  ) {
    this.digests = new Map(
      setup.modules.filter(({ digest }) => digest).map((module) => [keyOf(module), module.digest]),
    );
  }

  static async open(run: RunFolder, setup: RunSetup): Promise<RunInputs> {
    return new RunInputs(run, setup, (await ifPresent(readJson(run.file('inputs.json'), inputsSchema)))?.modules ?? {});
  }

  /** What of the module is no longer as the run used it. Only training minds a module's place among the others. */
  changeIn(module: RunModule, mindsOrder = false): string | undefined {
    const [then, digest] = [this.known[module.id], this.digests.get(module.id)];
    if (!then) return digest && digest !== digestOf(module) ? 'bitcode, command or order' : undefined;
    const now = identityOf(module);
    if (now.bitcode !== then.bitcode) return 'bitcode';
    if (now.command !== then.command) return 'command';
    if (now.files !== then.files) return `named file (${inputsOf(module.flags).join(', ')})`;
    return mindsOrder && now.rank !== then.rank ? 'order' : undefined;
  }

  requireUnchanged(modules: readonly RunModule[]): void {
    const changed = modules.filter((module) => this.changeIn(module, true));
    if (changed.length === 0) return;
    throw new UserError(
      `The ${this.changeIn(changed[0], true)} of ${changed.length} of the run's modules has changed, such as ${changed[0].name}. ` +
        'Restore the corpus, or start a new run from a checkpoint with --initial-policy.',
    );
  }

  /** A module that lacks a file has no cost yet, and is recorded once it has them all. */
  async record(modules: readonly RunModule[]): Promise<void> {
    const isWhole = ({ bitcode, flags }: RunModule): boolean =>
      [bitcode, ...inputsOf(flags)].every((file) => contentHash(file) !== MISSING);
    const fresh = modules.filter((module) => !this.known[module.id] && isWhole(module));
    for (const module of fresh) this.known[module.id] = identityOf(module);
    if (fresh.length > 0)
      await writeWhole(this.run.file('inputs.json'), JSON.stringify({ version: 1, modules: this.known }));
  }
}

function identityOf({ bitcode, flags, rank }: RunModule): Identity {
  const command = renameInputs(flags, () => '').filter((word) => !word.endsWith(bitcode));
  return {
    bitcode: shortHash(bitcode),
    command: hash(command.join('\0')).slice(0, 16),
    files: inputsOf(flags).map(shortHash).join(),
    rank,
  };
}

/** A run of the first release has this in its setup.json, in place of an inputs.json. */
function digestOf({ bitcode, thinltoIndex, flags, rank }: RunModule): string {
  const profiles = flags
    .filter((word) => PROFILE_FLAGS.has(flagName(word)))
    .map((word) => word.slice(word.indexOf('=') + 1));
  const files = [bitcode, thinltoIndex ?? [], profiles].flat();
  const command = flags.filter((word) => !files.some((file) => word.endsWith(file)));
  return hash(JSON.stringify([rank, command, files.map(shortHash)])).slice(0, 16);
}

function shortHash(file: string): string {
  return contentHash(file).slice(0, 16);
}
