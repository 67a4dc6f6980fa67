// What llvm-extract does, on the text of an optimized module, since many installs of clang lack that tool.
const NAME = String.raw`@("(?:[^"]*)"|[\w.$-]+)`;
const DEFINITION = new RegExp(String.raw`^(define [^@\n]*${NAME}\(.*\{)\n[^]*?^\}$`, 'gm');
const LINKAGE = /^define (?:(private|internal)|linkonce(?:_odr)?|weak(?:_odr)?|available_externally)? ?/;
const TARGET_OF_ALIAS = new RegExp(String.raw`^@.* (?:alias|ifunc) .*${NAME}`, 'gm');
const BLOCK_ADDRESS = new RegExp(String.raw`blockaddress\(${NAME}`, 'g');
/** The order of a global's uses counts those that are gone. Only that of a function's own values steers its code. */
const GLOBAL_USE_ORDER = /^(?:uselistorder| +uselistorder (?!.* %[^ ]+, \{[\d, ]*\}$)).*$/gm;

/** The module with code for these functions only. The others keep all that a caller sees of them. */
export function extractFunctions(ir: string, wanted: ReadonlySet<string>): string {
  const [aliased, labelled] = [TARGET_OF_ALIAS, BLOCK_ADDRESS].map(
    (pattern) => new Set(Array.from(ir.matchAll(pattern), ([, name]) => name)),
  );
  return ir
    .replaceAll(DEFINITION, (whole, header: string, name: string) => {
      if (wanted.has(unescaped(name))) return whole;
      const unemitted = aliased.has(name) ? header : withoutCode(header);
      // A table of its labels needs them to exist.
      return labelled.has(name) ? unemitted + whole.slice(header.length) : `${unemitted}\n  unreachable\n}`;
    })
    .replaceAll(GLOBAL_USE_ORDER, '');
}

function withoutCode(header: string): string {
  return header
    .replace(LINKAGE, (_, local?: string) => `define available_externally ${local ? 'dso_local ' : ''}`)
    .replace(/ comdat(\([^)]*\))?(?=( [^()]*| personality .*)\{$)/, '');
}

/** As the remarks and the advisor's channel spell it. */
function unescaped(name: string): string {
  return name.startsWith('"')
    ? decodeURIComponent(name.slice(1, -1).replaceAll('%', '%25').replaceAll('\\', '%'))
    : name;
}

export function sourceFileOf(ir: string): string {
  return unescaped(/^source_filename = (".*")$/m.exec(ir)?.[1] ?? '');
}

export function definedIn(ir: string): string[] {
  return Array.from(ir.matchAll(DEFINITION), ([, , name]) => unescaped(name));
}
