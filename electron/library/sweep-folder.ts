import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { cross, range } from 'd3-array';
import { UserError } from '../../shared/errors';
import type { RunConfig } from '../../shared/run-config';
import { hash } from '../file-identity';
import { freeColour, writeLabels } from '../training/folder/labels';
import { RunFolder } from '../training/folder/run-folder';
import { decisiveSettings, differingKeys, type FlatSettings } from './decisive-settings';
import { registerRun } from './registry';
import { isRun, runsIn } from './run-folders';
import type { Variant } from './sweep-plan';

/**
 * The sweep's runs, seed by seed, so that a sweep cut short has still tried each variant. Those that the folder lacks
 * are made. The folder has no file of its own: a run is known by its settings.
 */
export async function openSweep(out: string, variants: readonly Variant[], seeds: number): Promise<RunFolder[]> {
  const folder = path.resolve(out);
  if (isRun(folder) || (existsSync(folder) && !statSync(folder).isDirectory()))
    throw new UserError(`${folder} is a run or a file. Name a folder for the sweep's runs.`);
  const present = await Promise.all(
    (await runsIn(folder)).map(async (run) => ({ run, settings: settingsOf(await run.config(), run.root) })),
  );
  // All are checked before any is made.
  const planned = cross(range(seeds), variants, (offset, variant) => {
    const config = { ...variant.config, seed: variant.config.seed + offset };
    const root = path.join(folder, `${variant.name}_seed-${config.seed}`);
    const differences = ({ settings }: (typeof present)[number]): string[] =>
      differingKeys([settings, settingsOf(config, root)]);
    const same = present.find((other) => differences(other).length === 0);
    const namesake = present.find(({ run }) => run.root === root);
    if (namesake && !same) {
      throw new UserError(
        `${root} was made with other settings: ${differences(namesake).join(', ')}. Give the same ones to go on, or another --out.`,
      );
    }
    return { config, root, run: same?.run };
  });

  const sweep = { id: hash(folder), name: path.basename(folder) };
  const [runs, colours]: [RunFolder[], string[]] = [[], []];
  for (const { config, root, run: found } of planned) {
    const run = found ?? (await RunFolder.create(root, config));
    const colour = freeColour(colours);
    if (!found) await writeLabels(root, { version: 1, name: path.basename(root), notes: '', colour, sweep });
    await registerRun(run.root);
    colours.push(colour);
    runs.push(run);
  }
  return runs;
}

function settingsOf(config: RunConfig, root: string): FlatSettings {
  return { ...decisiveSettings(config, root), seed: config.seed };
}
