const OPENERS = '<(';
const CLOSERS = '>)';
/** Brackets that open nothing. */
const LITERAL = /\(anonymous namespace\)|operator(\(\)|<=>|<<=?|>>=?|->\*?|[<>]=?)/y;

/** A demangled name without its return type, and with `…` for its template arguments and parameters. */
export function shortName(name: string): string {
  let short = '';
  let depth = 0;
  for (let at = 0; at < name.length; at++) {
    LITERAL.lastIndex = at;
    const literal = LITERAL.exec(name)?.[0];
    if (literal) {
      if (depth === 0) short += literal.startsWith('operator') ? literal : '{anonymous}';
      at += literal.length - 1;
    } else if (OPENERS.includes(name[at])) {
      if (depth++ === 0) short += name[at] + (CLOSERS.includes(name[at + 1]) ? '' : '…');
    } else if (CLOSERS.includes(name[at]) && depth > 0) {
      if (--depth === 0) short += name[at];
    } else if (depth === 0) short += name[at];
  }
  // Only a template's name has a return type. `__cxx11`, `__1` and ABI tags tell the reader nothing.
  return short.replace(/^(?:(?!operator)[^(])* (?=[^(]*>\()/, '').replace(/\b__(cxx11|1)::|\[abi:\w+\]/g, '');
}

/** For a narrow column: the function and its class, less the namespaces above them. */
export function briefName(name: string): string {
  return shortName(name).split('::').slice(-2).join('::');
}
