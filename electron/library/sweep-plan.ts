// From the values to try to the settings of each run.
import { UserError } from '../../shared/errors';
import { algorithmOf } from '../../shared/problems/registry';
import type { RunConfig } from '../../shared/run-config';
import { MAX_SWEEP_RUNS } from '../../shared/run-summary';
import { hash } from '../file-identity';
import { withResolvedPaths } from '../training/folder/config-paths';
import { checkedConfig, LEARNERS } from '../training/folder/config-schema';
import { decisiveSettings, INDIFFERENT_SETTINGS } from './decisive-settings';

const LONGEST_NAME = 120;

/** A dotted key of the config file, and the values to try. `null` leaves the setting out. */
export interface Axis {
  key: string;
  values: unknown[];
}

export interface Variant {
  /** Serves as the name of a folder. */
  name: string;
  config: RunConfig;
}

type Choice = [key: string, value: unknown];

/** Every combination of the values. One learner's setting does not vary another learner's runs. */
export function variantsOf(base: object, axes: readonly Axis[], seeds: number): Variant[] {
  checkAxes(axes);
  const refuseAbove = (runs: number): void => {
    if (runs > MAX_SWEEP_RUNS)
      throw new UserError(`That makes more than ${MAX_SWEEP_RUNS} runs, the most of a sweep. Vary less, or split it.`);
  };
  const combinations = (some: readonly Axis[]): Choice[][] => {
    refuseAbove(some.reduce((product, { values }) => product * values.length, seeds));
    return some.reduce<Choice[][]>(
      (earlier, { key, values }) => earlier.flatMap((rest) => values.map((value): Choice[] => [...rest, [key, value]])),
      [[]],
    );
  };
  const unused = new Set(axes.filter(({ key }) => learnerIn(key)));
  const variants = new Map<string, Variant>();
  for (const common of combinations(axes.filter(({ key }) => !learnerIn(key)))) {
    const shared = withResolvedPaths(checkedConfig(common.reduce(withChoice, base)), '.');
    const own = axes.filter(({ key }) => algorithmOf({ ...shared, learner: learnerIn(key) }) === algorithmOf(shared));
    for (const axis of own) unused.delete(axis);
    for (const choices of combinations(own)) {
      // The settings lie under the name by which the run knows its learner.
      const renamed = choices.map(([key, value]): Choice => [key.replace(/^[^.]*/, shared.learner), value]);
      const config = checkedConfig(renamed.reduce(withChoice, shared));
      const identity = JSON.stringify(decisiveSettings(config, ''));
      if (!variants.has(identity)) variants.set(identity, { name: nameOf(config, [...common, ...choices]), config });
    }
    refuseAbove(variants.size * seeds);
  }
  for (const { key } of unused)
    throw new UserError(`No run of this sweep takes ${key}. Add ${learnerIn(key)} to --learner, or leave it out.`);
  return [...variants.values()];
}

function checkAxes(axes: readonly Axis[]): void {
  for (const [index, { key }] of axes.entries()) {
    if (key === 'seed') throw new UserError('Vary the seed with --seeds N, which counts up from --seed.');
    if (INDIFFERENT_SETTINGS.includes(key))
      throw new UserError(`${key} changes no result, so a sweep does not vary it. Set it once.`);
    if (axes.findIndex((axis) => axis.key === key) < index)
      throw new UserError(`${key} is varied twice. List all of its values at once.`);
  }
}

/** Empty for a setting that every learner has. */
function learnerIn(key: string): string {
  return LEARNERS.find((learner) => key.startsWith(`${learner}.`)) ?? '';
}

function withChoice(settings: object, [key, value]: Choice): object {
  const [head, ...rest] = key.split('.');
  const inner = (settings as Record<string, object | undefined>)[head] ?? {};
  const changed = rest.length > 0 ? withChoice(inner, [rest.join('.'), value]) : (value ?? undefined);
  return Array.isArray(settings) ? Object.assign([...settings], { [head]: changed }) : { ...settings, [head]: changed };
}

/** Such as "es_sigma-0.1". It stays the same when a sweep is given more values. */
function nameOf({ learner }: RunConfig, choices: Choice[]): string {
  const words = choices
    .filter(([key]) => key !== 'learner')
    .map(([key, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      const plain = (text.match(/[a-z0-9.]+/gi) ?? []).join('-').slice(-24);
      return [key.split('.').at(-1), plain, plain === text ? '' : hash(text, 4)].filter(Boolean).join('-');
    });
  const name = [learner, ...words].join('_');
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}-${hash(name, 6)}` : name;
}
