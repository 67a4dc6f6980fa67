// A job as it travels: its files and its policy go by hash, and it holds no path.
import { readFile, stat } from 'node:fs/promises';
import pLimit from 'p-limit';
import * as z from 'zod';
import { UserError } from '../../../shared/errors';
import { inputsOf, renameInputs } from '../../corpus/input-flags';
import type { CorpusModule } from '../../corpus/module';
import { stampOf } from '../../file-identity';
import type { RolloutJob } from '../job';
import { decode, encode } from './codec';
import { hashOf, hashSchema } from './protocol';

/** Redis takes no larger value. */
const MAX_FILE_BYTES = 512 * 2 ** 20;

/** Whether each field of a job is sent as it is. A field that names a path or a program must not be. */
const IS_PLAIN: Record<keyof RolloutJob, boolean> = {
  problem: true,
  timeoutSeconds: true,
  memoryLimitMb: true,
  trace: true,
  askHeuristic: true,
  sizesOnly: true,
  mode: true,
  codegenOnly: true,
  unlimited: true,
  cacheObject: true,
  vocabulary: true,
  module: false,
  actor: false,
  compiler: false,
  compilerStamp: false,
  cacheFolder: false,
  reproducerFolder: false,
  keepObjectAt: false,
};
const PLAIN_FIELDS = Object.entries(IS_PLAIN).flatMap(([field, isPlain]) => (isPlain ? [field] : []));

const serializedJobSchema = z.object({
  task: z.int(),
  fields: z.record(z.string(), z.unknown()),
  actor: z.record(z.string(), z.unknown()).refine(({ kind }) => kind !== 'agent', 'A worker runs no program of a job.'),
  policy: hashSchema.optional(),
  module: z.object({
    name: z.string(),
    bitcode: hashSchema,
    bitcodeBytes: z.number(),
    thinltoIndex: hashSchema.optional(),
  }),
  /** Joined by NUL, as in a `.cmd` file. */
  flags: z.string(),
  usesCache: z.boolean(),
  wantsObject: z.boolean(),
});
export type SerializedJob = z.infer<typeof serializedJobSchema>;

export interface Blob {
  hash: string;
  bytes: Buffer;
}

export interface OutgoingJob {
  /** The data of its BullMQ job. */
  data: string;
  policy?: Blob;
  /** Paths, by hash. */
  files: ReadonlyMap<string, string>;
}

type SerializedModule = Pick<SerializedJob, 'module' | 'flags'> & Pick<OutgoingJob, 'files'>;

/** The coordinator's side. Each file is hashed once, and each policy encoded once. */
export class JobSerializer {
  private readonly hashes = new Map<string, Promise<string>>();
  private readonly policies = new WeakMap<object, Blob>();
  private readonly reading = pLimit(4);

  async serialize(task: number, job: RolloutJob): Promise<OutgoingJob> {
    const { module, flags, files } = await this.serializeModule(job.module);
    const { policy: wholePolicy, ...actor } = { policy: undefined, ...job.actor };
    const policy = wholePolicy && remembered(this.policies, wholePolicy, () => blobOf(encode(wholePolicy)));
    const serialized: SerializedJob = {
      task,
      fields: plainFields(job),
      actor,
      policy: policy?.hash,
      module,
      flags,
      usesCache: job.cacheFolder !== undefined,
      wantsObject: job.keepObjectAt !== undefined,
    };
    return { data: encode(serialized).toString('base64'), policy, files };
  }

  /** The bytes of a hash that a job names. */
  async read({ policy, files }: OutgoingJob, hash: string): Promise<Blob | undefined> {
    const file = files.get(hash);
    if (file === undefined) return policy?.hash === hash ? policy : undefined;
    const blob = await this.reading(() => readFile(file)).then(blobOf, () => undefined);
    if (blob?.hash !== hash)
      throw new UserError(`${file} changed during the run. Restore it and resume, or start a new run.`);
    return blob;
  }

  private async serializeModule({
    name,
    bitcode,
    bitcodeBytes,
    thinltoIndex,
    flags,
  }: CorpusModule): Promise<SerializedModule> {
    const inputs = inputsOf(flags);
    const paths = [bitcode, ...(thinltoIndex ? [thinltoIndex] : []), ...inputs];
    const hashes = await Promise.all(
      paths.map((file) => remembered(this.hashes, `${stampOf(file)} ${file}`, () => this.reading(hashFile, file))),
    );
    const hashFor = (file: string): string => hashes[paths.indexOf(file)];
    return {
      module: { name, bitcode: hashFor(bitcode), bitcodeBytes, thinltoIndex: thinltoIndex && hashFor(thinltoIndex) },
      flags: (inputs.length > 0 ? renameInputs(flags, hashFor) : flags).join('\0'),
      files: new Map(paths.map((file) => [hashFor(file), file])),
    };
  }
}

export function parseJob(data: string): SerializedJob {
  return serializedJobSchema.parse(decode(Buffer.from(data, 'base64')));
}

/** Throws if a flag names a file by anything but a hash. */
export function filesOf({ module, flags }: SerializedJob): string[] {
  const inputs = inputsOf(flags.split('\0'));
  if (!inputs.every((input) => hashSchema.safeParse(input).success))
    throw new Error('The job names a file by its path.');
  return [module.bitcode, module.thinltoIndex ?? [], inputs].flat();
}

export interface WorkerPlaces extends Pick<RolloutJob, 'compiler' | 'cacheFolder' | 'reproducerFolder'> {
  objectFile: string;
  pathOf: (hash: string) => string;
}

/** The worker's side: the job again, with every path the worker's own. */
export function deserializeJob(serialized: SerializedJob, policy: unknown, places: WorkerPlaces): RolloutJob {
  const { module, flags, actor } = serialized;
  const { compiler, cacheFolder, reproducerFolder, objectFile, pathOf } = places;
  return {
    ...plainFields(serialized.fields),
    compiler,
    reproducerFolder,
    actor: policy === undefined ? actor : { ...actor, policy },
    cacheFolder: serialized.usesCache ? cacheFolder : undefined,
    keepObjectAt: serialized.wantsObject ? objectFile : undefined,
    module: {
      ...module,
      bitcode: pathOf(module.bitcode),
      thinltoIndex: module.thinltoIndex && pathOf(module.thinltoIndex),
      flags: renameInputs(flags.split('\0'), pathOf),
    },
  } as RolloutJob;
}

function plainFields(job: object): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const field of PLAIN_FIELDS) if (field in job) fields[field] = job[field as keyof object];
  return fields;
}

function blobOf(bytes: Buffer): Blob {
  return { hash: hashOf(bytes), bytes };
}

async function hashFile(file: string): Promise<string> {
  if ((await stat(file)).size > MAX_FILE_BYTES) throw new Error(`${file} is too large to send.`);
  return hashOf(await readFile(file));
}

function remembered<Key, Value>(
  known: Pick<Map<Key, Value>, 'get'> & { set(key: Key, value: Value): void },
  key: Key,
  make: () => Value,
): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}
