import type { AssemblyRow } from '../../shared/inspection';

const CONTEXT = 4;

/** The changed rows with a few about them. Each stretch that is left out becomes its length. */
export function folded(rows: readonly AssemblyRow[]): (AssemblyRow | number)[] {
  const shown: (AssemblyRow | number)[] = [];
  rows.forEach((row, index) => {
    const last = shown.at(-1);
    if (rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(({ changed }) => changed)) shown.push(row);
    else if (typeof last === 'number') shown[shown.length - 1] = last + 1;
    else shown.push(1);
  });
  return shown;
}
