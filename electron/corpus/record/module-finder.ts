import path from 'node:path';
import { hash } from '../../file-identity';
import type { Compile, Content } from '../recording';

/** Finds the module that an object was compiled from by the object's contents, since `ar` and `cp` go unseen. */
export class ModuleFinder {
  private readonly byObject = new Map<string, { module: string; output: string }[]>();
  private readonly taken = new Set<string>();

  constructor(root: string, compiles: ReadonlyMap<string, Compile>) {
    for (const [module, { object, directory, output }] of compiles) {
      this.byObject.set(object, [
        ...(this.byObject.get(object) ?? []),
        { module, output: path.resolve(root, directory, output) },
      ]);
    }
  }

  /** Several compiles may have made the same bytes, as for a static and a shared library. Then the names decide. */
  find(bytes: Buffer, file: string, archive?: string): Content | undefined {
    const object = hash(bytes);
    const library = archive && path.parse(archive).name.replace(/^lib/, '');
    const likeness = ({ module, output }: { module: string; output: string }): number =>
      [
        output === file,
        path.basename(output) === path.basename(file),
        !this.taken.has(module),
        !!library && module.includes(library),
      ].reduce((score, holds) => 2 * score + Number(holds), 0);
    const module = this.byObject.get(object)?.toSorted((a, b) => likeness(b) - likeness(a))[0].module;
    if (module === undefined) return undefined;
    this.taken.add(module);
    return { module, object };
  }
}
