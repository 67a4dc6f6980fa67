// Runs that differ only in their seed are one group, which is named by what sets it apart from the others.
import path from 'node:path';
import { groups } from 'd3-array';
import { hash } from '../../file-identity';
import { differingKeys, type FlatSettings } from '../decisive-settings';

const LONGEST_VALUE = 32;

export interface Group<Run> {
  name: string;
  settings: FlatSettings;
  runs: Run[];
}

/** A group is told apart only from those that it `meets` in some table. */
export function groupRuns<Run extends { settings: FlatSettings }>(
  runs: readonly Run[],
  meets: (a: Run, b: Run) => boolean,
): Group<Run>[] {
  const members = groups(runs, ({ settings }) => JSON.stringify(settings)).map(([, some]) => some);
  return members.map((some) => {
    const own = some[0].settings;
    const all = members
      .filter((others) => others.some((other) => some.some((run) => meets(run, other))))
      .map(([{ settings }]) => settings);
    const differing = differingKeys(all);
    const prefix = `${own.learner as string}.`;
    // A learner's setting sets a group apart only from the other groups of that learner.
    const amongPeers = differingKeys(all.filter(({ learner }) => learner === own.learner));
    const keys = Object.keys(own).filter(
      (key) =>
        key !== 'learner' && own[key] !== undefined && (key.startsWith(prefix) ? amongPeers : differing).includes(key),
    );
    const words = keys.map((key) => {
      const value = shortValue(
        own[key],
        all.map((settings) => settings[key]),
      );
      return `${key.replace(prefix, '')}=${value}`;
    });
    return {
      name: [own.learner, ...words].join(', '),
      settings: Object.fromEntries(['learner', ...keys].map((key) => [key, own[key]])),
      runs: some,
    };
  });
}

/** A path goes by its last part. A value that is still long, or reads like another, gets a fingerprint. */
function shortValue(value: unknown, rivals: unknown[]): string {
  const [text, exact] = [textOf(value), JSON.stringify(value)];
  const isAmbiguous = rivals.some((rival) => textOf(rival) === text && JSON.stringify(rival) !== exact);
  if (text.length > LONGEST_VALUE) return `${text.slice(0, LONGEST_VALUE - 8)}… #${hash(exact, 6)}`;
  return isAmbiguous ? `${text} #${hash(exact, 6)}` : text;
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return path.isAbsolute(value) ? path.basename(value) : value;
  if (Array.isArray(value)) return value.length === 1 ? textOf(value[0]) : `[${value.map(textOf).join(' ')}]`;
  return JSON.stringify(value) ?? '';
}
