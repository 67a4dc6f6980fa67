import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { writeArchive } from './archive';
import { formatResponseFile } from './response-files';
import { attempt, run } from './subprocess';

export interface Linker {
  kind: 'lld' | 'gnu';
  path: string;
  /** Such as "22.1.8". */
  version: string;
}

/** A file that a link reads, and the relative path by which the link knows it. */
export type LinkInput = { place: string } & ({ file: string } | { members: { name: string; file: string }[] });

export interface Link {
  linker: Linker;
  /** All but the output. */
  args: string[];
  /** The absolute path that the places start from. It gives only the depth of folders, and is never touched. */
  directory: string;
  inputs: LinkInput[];
  /** Indexes archives of bitcode, for GNU ld. */
  llvmAr?: string;
}

export interface LinkRunOptions {
  /** Its folder `link` is emptied and filled by each link, so links that run at once need one each. */
  scratch: string;
  timeoutSeconds?: number;
  signal?: AbortSignal;
  onSpawn?: (pid: number) => void;
}

export async function identifyLinker(program: string): Promise<Linker> {
  const [banner] = (await attempt(program, ['--version'], { timeoutSeconds: 60 })).stdout.split('\n');
  const [, lld, gnu] = /\bLLD (\d[\d.]*)|^GNU ld .*\s(\d[\d.]*)\S*$/.exec(banner) ?? [];
  if (!lld && !gnu) throw new UserError(`its linker, ${program}, is neither lld nor GNU ld. Link with -fuse-ld=lld`);
  return { kind: lld ? 'lld' : 'gnu', path: program, version: lld ?? gnu };
}

/**
 * Lays the inputs out under the names that the build gave them, and runs the linker there. The names matter: linker
 * scripts match them, and a shared library without a soname goes into the program by its path.
 * Throws a `UserError` with the linker's message if it fails, and otherwise gives what it printed.
 */
export async function runLink(
  link: Link,
  output: string,
  options: LinkRunOptions,
): Promise<{ stdout: string; stderr: string }> {
  const { scratch, ...processOptions } = options;
  const top = path.resolve(scratch, 'link');
  const cwd = path.join(top, 'tree', link.directory);
  rmSync(top, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  for (const input of link.inputs) {
    // Not normalized, since `a/../b.o` needs a folder `a`.
    const place = `${cwd}/${input.place}`;
    mkdirSync(path.dirname(place), { recursive: true });
    rmSync(place, { force: true });
    if ('file' in input) {
      symlinkSync(path.resolve(input.file), place);
      continue;
    }
    const members = input.members.map(({ name, file }) => ({ name, bytes: readFileSync(file) }));
    writeFileSync(place, writeArchive(members, link.linker.kind === 'gnu' && !link.llvmAr));
    if (link.llvmAr) await run(link.llvmAr, ['s', place], processOptions);
  }
  // A large program has more arguments than a command line holds.
  const argumentFile = path.join(top, 'arguments');
  writeFileSync(argumentFile, formatResponseFile([...link.args, '-o', path.resolve(output)]));
  const { stdout, stderr, failure } = await attempt(link.linker.path, [`@${argumentFile}`], {
    ...processOptions,
    cwd,
    ownGroup: true,
  });
  options.signal?.throwIfAborted();
  if (failure) throw new UserError(`${path.basename(link.linker.path)} ${failure}.\n${stderr}`.trim());
  return { stdout, stderr };
}

/** Whether laying out `place` stays within the scratch folder at every step. */
export function staysInTree(directory: string, place: string): boolean {
  let depth = 0;
  return `${directory}/${place}`
    .split('/')
    .every((part) => (depth += part === '..' ? -1 : Number(part !== '' && part !== '.')) >= 0);
}
