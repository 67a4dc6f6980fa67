import type { FunctionSize } from '../../compiler/objects/summary';
import type { Program } from '../../corpus/program';
import type { Linked } from './link-task';
import type { Build } from './plan-builder';

/** A function of the linked programs. Static functions of one name count as one. */
export interface LinkedFunction {
  /** Its part of the programs' text: its code, tables and unwind record, shared evenly with those it was folded with. */
  bytes: number;
  /** Of one copy. An import has none of the three. */
  code: number;
  tables: number;
  unwind: number;
  isLocal: boolean;
  /** The functions that the linker folded into one with it, and its aliases. It is among them. */
  twins: string[];
  /** The module whose copy the linker kept. Under LTO there is none. */
  owner?: string;
}

/** An entry in `.eh_frame_hdr`. */
const UNWIND_INDEX_BYTES = 8;
/** A dynamic symbol with its hash and version, less its name. */
const DYNAMIC_SYMBOL_BYTES = 28;
/** A stub and its relocation. */
const IMPORT_BYTES = 40;

/** LTO renames a static function, to tell it from others of its name. */
export function sourceName(name: string): string {
  return name.replace(/(\.llvm)?\.\d+$/, '');
}

/** What each function costs in a build. The linked programs say which were kept or folded, and the objects what goes with each. */
export function linkedFunctions(build: Build, programs: readonly Program[]): Map<string, LinkedFunction> {
  const functions = new Map<string, LinkedFunction>();
  for (const program of programs) {
    const linked = build.programs.get(program.name)!;
    const copiesOf = copiesByName(build, program, linked);
    const classes = new Map<number | string, Linked['symbols']>();
    for (const symbol of linked.symbols) append(classes, symbol.address ?? symbol.name, symbol);

    for (const members of classes.values()) {
      const twins = [...new Set(members.map(({ name }) => sourceName(name)))];
      for (const { name, address, size, isLocal } of members) {
        const copies = copiesOf.get(name) ?? [];
        const copy = copies.find(({ bytes }) => bytes === size) ?? copies.find(({ bytes }) => bytes > size);
        const [tables, unwind] = [(copy?.bytes ?? size) - size, copy?.unwindBytes ?? 0];
        const isDynamic = address === undefined || (program.kind === 'shared' && !isLocal);
        const bytes =
          (size + tables + unwind + (unwind > 0 ? UNWIND_INDEX_BYTES : 0)) / members.length +
          (isDynamic ? DYNAMIC_SYMBOL_BYTES + name.length : 0) +
          (address === undefined ? IMPORT_BYTES : 0);
        const known = functions.get(sourceName(name));
        if (!known)
          functions.set(sourceName(name), { bytes, code: size, tables, unwind, isLocal, twins, owner: copy?.owner });
        else {
          known.bytes += bytes;
          if (known.twins !== twins) known.twins = [...new Set([...known.twins, ...twins])];
        }
      }
    }
  }
  return functions;
}

type Copy = FunctionSize & { owner?: string };

function copiesByName({ modules }: Build, program: Program, { objects }: Linked): Map<string, Copy[]> {
  const copies = new Map<string, Copy[]>();
  for (const functions of objects) for (const [name, size] of functions) append(copies, name, size);
  for (const owner of program.modules)
    for (const [name, size] of modules.get(owner)!.functions) append(copies, name, { ...size, owner });
  return copies;
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
