/** Each of these is given a name from the script, and gives the name to stand there in a replay. */
export interface ScriptNames {
  include: (name: string) => string;
  input: (name: string) => string;
  folder: (name: string) => string;
  /** An absolute path that picks sections by their file. */
  pattern: (name: string) => string;
}

const COMMAND = new RegExp(
  [
    /(?<![\w*])\/\*.*?\*\//,
    /\bINCLUDE\s+(?<included>"[^"]*"|[^\s;]+)/,
    /\b(?<keyword>INPUT|GROUP|STARTUP|SEARCH_DIR)\s*\((?<list>(?:"[^"]*"|[^()"]|\([^()]*\))*)\)/,
    /(?<=[\s({])(?<pattern>"\/[^"]*"|\/\w[^\s()]*)(?=\s*\()/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gs',
);
const NAME = /\/\*.*?\*\/|"[^"]*"|[^\s(),]+/gs;

/** A linker script with the files that it names passed through `names`. */
export function renameInScript(script: string, names: ScriptNames): string {
  const renamed = (list: string, rename: (name: string) => string): string =>
    list.replace(NAME, (word) => {
      if (word === 'AS_NEEDED' || word.startsWith('/*')) return word;
      const name = word.replace(/^"(.*)"$/s, '$1');
      return word.replace(name, () => rename(name));
    });
  return script.replace(COMMAND, (command, ...rest) => {
    const { included, keyword, list, pattern } = rest.at(-1) as Record<string, string | undefined>;
    if (included) return `INCLUDE ${renamed(included, names.include)}`;
    if (list) return `${keyword}(${renamed(list, keyword === 'SEARCH_DIR' ? names.folder : names.input)})`;
    return pattern ? renamed(pattern, names.pattern) : command;
  });
}
