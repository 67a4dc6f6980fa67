import Papa from 'papaparse';
import * as z from 'zod';
import { CORPUS_LIMITS, countOf } from './corpus';
import { messageOf, UserError } from './errors';
import { namesInTable } from './subset-table';

const namesSchema = z.array(z.string());
const jsonListSchema = z.union([namesSchema, z.object({ modules: namesSchema }).transform(({ modules }) => modules)]);

/** The module names in a list of lines, a spreadsheet's table, a JSON array or a corpus description. */
export function parseSubsetList(text: string, source: string): string[] {
  if (/[\0\uFFFD]/.test(text))
    throw new UserError(`${source} is not UTF-8 text. Save it as UTF-8 text or CSV and try again.`);
  const names = [...new Set(/^\s*(\{|\[\s*["\]])/.test(text) ? namesInJson(text, source) : namesInTable(text, source))];
  if (names.length === 0) throw new UserError(`${source} names no modules. List one module name a line.`);
  if (names.length > CORPUS_LIMITS.modules) {
    throw new UserError(`${source} names more than ${countOf(CORPUS_LIMITS.modules, 'module')}. Split it.`);
  }
  return names;
}

export function formatSubsetList(names: readonly string[]): string {
  const quotes = (name: string): boolean => /^[#{[]|[;\t|]/.test(name);
  return `${Papa.unparse(
    names.map((name) => [name]),
    { newline: '\n', escapeFormulae: true, quotes },
  )}\n`;
}

/** Finds each wanted name in a corpus. Another spelling of a name counts when it fits one module only. */
export function matchNames(
  wanted: readonly string[],
  known: readonly string[],
): { found: string[]; unknown: string[] } {
  const exact = new Set(known);
  let loose: Map<string, string | undefined> | undefined;
  const found = new Set<string>();
  const unknown: string[] = [];
  for (const name of wanted) {
    const match = exact.has(name) ? name : (loose ??= bySpelling(exact)).get(spellingOf(name));
    if (match === undefined) unknown.push(name);
    else found.add(match);
  }
  return { found: [...found], unknown };
}

function bySpelling(names: Iterable<string>): Map<string, string | undefined> {
  const spellings = new Map<string, string | undefined>();
  for (const name of names) {
    const spelling = spellingOf(name);
    spellings.set(spelling, spellings.has(spelling) ? undefined : name);
  }
  return spellings;
}

function spellingOf(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/^(\.\/|')|\.(bc|cmd)$/g, '');
}

function namesInJson(text: string, source: string): string[] {
  try {
    return jsonListSchema.parse(JSON.parse(text));
  } catch (error) {
    const cause =
      error instanceof z.ZodError ? 'it is neither an array of names nor a corpus description' : messageOf(error);
    throw new UserError(`${source} cannot be read as JSON: ${cause}. Correct it and try again.`);
  }
}
