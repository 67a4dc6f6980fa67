import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { isArchive, isThinArchive, readArchive } from '../../compiler/archive';
import {
  isOutput,
  type LinkArgument,
  READS_FILE,
  READS_SCRIPT,
  valuesOf,
  withValue,
} from '../../compiler/link-arguments';
import type { Linker } from '../../compiler/linker';
import { neededLibraries } from '../../compiler/objects/elf-dynamic';
import { isElf } from '../../compiler/objects/elf-file';
import { hash } from '../../file-identity';
import type { Content, RecordedInput } from '../recording';
import { isWithin } from './build-folder';
import { renameInScript } from './linker-script';
import type { ModuleFinder } from './module-finder';

const STATIC = /^(Bstatic|static|dn|non_shared)$/;
const DYNAMIC = /^(Bdynamic|dy|call_shared)$/;
const IN_SYSROOT = /^(=|\$SYSROOT)/;
/** Holds the libraries that other libraries need. GNU ld reads those too. */
const NEEDED_FOLDER = '.needed';
const MAX_SYSTEM_SCRIPT_BYTES = 1 << 16;

/** An object that the driver made for its own link. */
export interface Temporary {
  place: string;
  /** Absent unless it is a module. */
  content: Content | undefined;
}

export interface LinkSurroundings {
  directory: string;
  linker: Linker;
  /** The folders whose files are not copied. */
  systemFolders: string[];
  finder: ModuleFinder;
  /** By their paths. */
  temporaries: ReadonlyMap<string, Temporary>;
}

/**
 * Follows a link's arguments to every file that the linker reads. A replay lays those files out in a folder of its own, so
 * relative paths stay as they are, and `/a/b` becomes `_a/b`, which is as long and ends alike.
 */
export class LinkInputs {
  /** The arguments for a replay. */
  readonly args: string[];
  readonly inputs = new Map<string, RecordedInput>();
  /** By hash. */
  readonly copies = new Map<string, Buffer>();
  readonly systemFiles = new Set<string>();
  private readonly folders: string[];
  private readonly runtimeFolders: string[];
  /** The last one holds; those before it were pushed. */
  private readonly isStatic = [false];

  constructor(
    args: readonly LinkArgument[],
    private readonly around: LinkSurroundings,
  ) {
    this.folders = valuesOf(args, 'library-path').filter((folder) => !IN_SYSROOT.test(folder));
    const origin = path.dirname(valuesOf(args, 'output').at(-1) ?? '.');
    const paths = [...valuesOf(args, 'rpath-link'), ...valuesOf(args, 'rpath'), process.env.LD_LIBRARY_PATH ?? ''];
    this.runtimeFolders = paths.flatMap((list) => runtimeFolders(list, origin));
    const replayed = args.flatMap((argument) => this.follow(argument));
    const hasNeeded = [...this.inputs.keys()].some((place) => path.dirname(place) === NEEDED_FOLDER);
    this.args = hasNeeded ? ['-rpath-link', NEEDED_FOLDER, ...replayed] : replayed;
  }

  private follow(argument: LinkArgument): string[] {
    const { option, value, words } = argument;
    if (isOutput(argument)) return [];
    if (value === undefined) {
      this.switchMode(option ?? '');
      return words;
    }
    if (option === undefined) return [this.input(value)];
    if (option === 'library') this.library(value);
    if (option === 'library-path') return withValue(argument, this.placeOf(value));
    if (option === 'sysroot' && value !== '') return withValue(argument, path.resolve(this.around.directory, value));
    if (READS_SCRIPT.has(option)) return withValue(argument, this.search(value));
    return READS_FILE.has(option) ? withValue(argument, this.search(value, true)) : words;
  }

  private switchMode(option: string): void {
    const last = this.isStatic.length - 1;
    if (STATIC.test(option) || DYNAMIC.test(option)) this.isStatic[last] = STATIC.test(option);
    else if (option === 'push-state') this.isStatic.push(this.isStatic[last]);
    else if (option === 'pop-state' && last > 0) this.isStatic.pop();
  }

  private library(name: string): void {
    const files = name.startsWith(':')
      ? [name.slice(1)]
      : [...(this.isStatic.at(-1) ? [] : [`lib${name}.so`]), `lib${name}.a`];
    const found = this.folders
      .flatMap((folder) => files.map((file) => `${folder}/${file}`))
      .find((file) => this.isFile(file));
    if (found) this.input(found);
  }

  /** For a file that the linker also looks for in other folders. */
  private search(name: string, isVerbatim = false, firstFolders: string[] = []): string {
    if (path.isAbsolute(name)) return this.input(name, isVerbatim);
    // The linkers disagree on the order, so each candidate is kept.
    for (const folder of ['.', ...firstFolders, ...this.folders]) this.input(`${folder}/${name}`, isVerbatim);
    return name;
  }

  /** Takes a file in, and gives its name in a replay. A word that names no file is the value of an unknown option. */
  private input(name: string, isVerbatim = false): string {
    const temporary = this.around.temporaries.get(name);
    if (!temporary && !this.isFile(name)) return name;
    const place = temporary?.place ?? this.placeOf(name);
    const key = place.replace(/^(\.\/)+/, '');
    if (path.isAbsolute(place)) this.noteSystemFile(place);
    else if (temporary?.content) this.inputs.set(key, { place: key, content: temporary.content });
    else if (!this.inputs.has(key)) this.take(name, key, isVerbatim);
    return place;
  }

  /** A script of the system's stays where it is, but may name a library that is not the system's, as a cross GCC's does. */
  private noteSystemFile(file: string): void {
    if (this.systemFiles.has(file)) return;
    this.systemFiles.add(file);
    const bytes = statSync(file).size <= MAX_SYSTEM_SCRIPT_BYTES ? readFileSync(file) : undefined;
    if (bytes && !bytes.includes(0)) this.script(file, bytes);
  }

  private take(name: string, place: string, isVerbatim = false): void {
    const file = this.onDisk(name);
    const bytes = readFileSync(file);
    // First, since scripts and libraries may name each other.
    this.inputs.set(place, { place, members: [] });
    const isText = !isVerbatim && !bytes.includes(0);
    if (isArchive(bytes)) this.inputs.set(place, this.archive(file, place, bytes));
    else
      this.inputs.set(place, {
        place,
        content: isText ? this.copy(this.script(name, bytes)) : this.contentOf(bytes, file),
      });
    if (this.around.linker.kind === 'gnu' && isElf(bytes)) this.takeNeeded(name, bytes);
  }

  private archive(file: string, place: string, bytes: Buffer): RecordedInput {
    const pathOf = (member: string): string => (path.isAbsolute(member) ? member : `${path.dirname(file)}/${member}`);
    const members = readArchive(bytes, (member) => readFileSync(pathOf(member))).map((member) => ({
      ...member,
      module: this.around.finder.find(member.bytes, path.resolve(pathOf(member.name)), file),
    }));
    if (!isThinArchive(bytes) && !members.some(({ module }) => module)) return { place, content: this.copy(bytes) };
    return {
      place,
      members: members.map((member) => ({ name: member.name, content: member.module ?? this.copy(member.bytes) })),
    };
  }

  private script(name: string, bytes: Buffer): Buffer {
    const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
    return Buffer.from(
      renameInScript(bytes.toString(encoding), {
        include: (file) => this.search(file),
        input: (file) => {
          if (!file.startsWith('-l')) return this.search(file, false, [path.dirname(name)]);
          this.library(file.slice(2));
          return file;
        },
        folder: (folder) => {
          if (!IN_SYSROOT.test(folder)) this.folders.push(folder);
          return this.placeOf(folder);
        },
        pattern: (file) => this.placeOf(file),
      }),
      encoding,
    );
  }

  private takeNeeded(library: string, bytes: Buffer): void {
    const { names, runPath } = neededLibraries(bytes);
    const folders = [...this.runtimeFolders, ...runtimeFolders(runPath, path.dirname(library))];
    for (const name of names.filter((needed) => !needed.includes('/'))) {
      const found = folders.map((folder) => `${folder}/${name}`).find((file) => this.isFile(file));
      const place = `${NEEDED_FOLDER}/${name}`;
      if (found && !path.isAbsolute(this.placeOf(found)) && !this.inputs.has(place)) this.take(found, place);
    }
  }

  private contentOf(bytes: Buffer, file: string): Content {
    return this.around.finder.find(bytes, path.resolve(file)) ?? this.copy(bytes);
  }

  private copy(bytes: Buffer): Content {
    const key = hash(bytes);
    this.copies.set(key, bytes);
    return { copy: key };
  }

  /** Absolute for what is the system's. */
  private placeOf(name: string): string {
    if (IN_SYSROOT.test(name)) return name;
    const file = this.onDisk(name);
    return this.around.systemFolders.some((folder) => isWithin(folder, path.resolve(file)))
      ? file
      : name.replace(/^\//, '_');
  }

  /** Not normalized, since `..` may follow a symbolic link. */
  private onDisk(name: string): string {
    return path.isAbsolute(name) ? name : `${this.around.directory}/${name}`;
  }

  private isFile(name: string): boolean {
    try {
      return statSync(this.onDisk(name)).isFile();
    } catch {
      return false;
    }
  }
}

function runtimeFolders(list: string, origin: string): string[] {
  return list
    .split(':')
    .filter(Boolean)
    .map((folder) => folder.replace(/\$\{?ORIGIN\}?/, () => origin));
}
