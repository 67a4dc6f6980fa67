import picomatch from 'picomatch/posix';
import { Random } from '../../shared/random';

/** The folder list stops at the depth where it would pass this. */
const MOST_FOLDERS = 300;

export interface ModuleRow {
  name: string;
  bytes: number;
}

export interface Filters {
  /** With its closing slash. Empty for the whole corpus. */
  folder: string;
  pattern: string;
  syntax: 'glob' | 'regex';
  leastKilobytes?: number;
  mostKilobytes?: number;
  /** A random share of the modules that pass the other filters. */
  percent?: number;
  seed?: number;
}

export const NO_FILTERS: Filters = { folder: '', pattern: '', syntax: 'glob' };

/** Throws a `SyntaxError` for a bad regular expression. */
export function nameTest({ pattern, syntax }: Filters): (name: string) => boolean {
  const text = pattern.trim();
  if (syntax === 'regex') {
    const expression = new RegExp(text);
    return (name) => expression.test(name);
  }
  if (text.startsWith('!')) {
    const test = nameTest({ ...NO_FILTERS, pattern: text.slice(1) });
    return (name) => text === '!' || !test(name);
  }
  if (!/[*?[{]/.test(text)) return (name) => name.toLowerCase().includes(text.toLowerCase());
  const globOf = (glob: string): RegExp => picomatch.makeRe(glob, { dot: true, nocase: true });
  if (text.slice(0, -1).includes('/')) {
    const whole = globOf(text.replace(/\/$/, '/**/*'));
    return (name) => whole.test(name.replaceAll('\\', '/'));
  }
  // As in .gitignore, a glob with no slash inside it fits a file or a folder at any depth.
  const expression = globOf(text.replace(/\/$/, ''));
  const parts = (name: string): string[] => name.split(/[/\\]/).slice(0, text.endsWith('/') ? -1 : undefined);
  return (name) => parts(name).some((part) => expression.test(part));
}

/** Keeps the order of `rows`. */
export function applyFilters(rows: readonly ModuleRow[], filters: Filters): ModuleRow[] {
  const { folder, leastKilobytes = 0, mostKilobytes = Infinity, percent = 100, seed = 0 } = filters;
  const fits = nameTest(filters);
  const passed = rows.filter(
    ({ name, bytes }) =>
      bytes / 1000 >= leastKilobytes && bytes / 1000 <= mostKilobytes && name.startsWith(folder) && fits(name),
  );
  return percent >= 100 ? passed : randomShare(passed, percent, seed);
}

/** Each module's draw depends on its name and the seed alone, so a larger share holds a smaller one. */
function randomShare(rows: ModuleRow[], percent: number, seed: number): ModuleRow[] {
  if (percent <= 0) return [];
  const count = Math.max(1, Math.round((rows.length * percent) / 100));
  const draws = Uint32Array.from(rows.map(({ name }) => new Random(seed, name).uint32()));
  const highest = draws.toSorted()[count - 1];
  return rows.filter((_, index) => draws[index] <= highest);
}

/** Folders in order, each with the number of modules below it. */
export function foldersOf(names: readonly string[]): [folder: string, modules: number][] {
  const counts = new Map<string, number>();
  for (const name of names) {
    for (let end = name.indexOf('/'); end >= 0; end = name.indexOf('/', end + 1)) {
      const folder = name.slice(0, end + 1);
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
    }
  }
  // A folder that holds the whole corpus selects nothing.
  const folders = [...counts].filter(([, modules]) => modules < names.length);
  const depthOf = (folder: string): number => folder.split('/').length;
  const depths = folders.map(([folder]) => depthOf(folder)).sort((a, b) => a - b);
  const deepest = Math.max(depths[0], (depths.at(MOST_FOLDERS) ?? Infinity) - 1);
  return folders.filter(([folder]) => depthOf(folder) <= deepest).sort(([a], [b]) => (a < b ? -1 : 1));
}
