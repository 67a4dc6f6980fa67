import { mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { linkOf } from '../corpus/program';
import type { Measurement } from '../rollouts/job';
import type { Workers } from '../rollouts/workers';
import { linkAndMeasureTask } from './link-tasks';
import type { BuildModule, BuildProgram } from './recorded-build';

/** The linker refused a program. */
export class LinkFailure extends UserError {}

export interface BuiltObject {
  file: string;
  /** Absent for bitcode. */
  measurement?: Measurement;
}

export interface Linked {
  file: string;
  text: number;
}

/** One build of recorded programs, in a folder of its own. */
export class Rebuild {
  private files = 0;

  private constructor(
    private readonly workers: Workers,
    readonly folder: string,
    private readonly editArgs: (args: string[]) => string[],
  ) {}

  /** It lasts as long as the workers, unless it is removed. `editArgs` changes the linker's arguments. */
  static async start(workers: Workers, editArgs = (args: string[]): string[] => args): Promise<Rebuild> {
    return new Rebuild(workers, await mkdtemp(path.join(workers.scratch, 'build-')), editArgs);
  }

  newFile(): string {
    return path.join(this.folder, String(this.files++));
  }

  /** A library that has no file is taken as it was recorded. */
  async link(
    { name, recorded, modules, libraries }: BuildProgram,
    objectOf: (module: BuildModule) => Promise<BuiltObject>,
    libraryOf: (library: BuildProgram) => Promise<Partial<Linked>>,
  ): Promise<Linked> {
    const [objects, linked] = await Promise.all([
      Promise.all(modules.map(async (module) => [module.name, (await objectOf(module)).file] as const)),
      Promise.all(libraries.map(async (library) => [library.recorded.name, (await libraryOf(library)).file] as const)),
    ]);
    const [objectFiles, libraryFiles] = [new Map(objects), new Map(linked)];
    const link = linkOf(recorded, (module) => objectFiles.get(module)!, {
      libraryOf: (other) => libraryFiles.get(other),
    });
    const file = this.newFile();
    const text = await this.workers
      .compute(linkAndMeasureTask, { link: { ...link, args: this.editArgs(link.args) }, output: file })
      .catch((error: unknown) => {
        throw error instanceof UserError
          ? new LinkFailure(`The program ${name} did not link: ${error.message}`)
          : error;
      });
    return { file, text };
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}

/** Calls `make` once for each key. */
export function onceEach<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key)!;
  };
}
