import { folderName } from '../ui/format';

/** Such as "leveldb credit", or "leveldb credit 2" when runs or sweeps of that name exist. */
export function freeName(corpusPaths: readonly string[], kind: string, taken: readonly string[]): string {
  const base = `${corpusPaths.map(folderName).join('+').slice(0, 60)} ${kind}`;
  let name = base;
  for (let number = 2; taken.includes(name); number++) name = `${base} ${number}`;
  return name;
}
