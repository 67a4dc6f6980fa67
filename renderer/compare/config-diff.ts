import type { RunConfig } from '../../shared/run-config';
import { configEntries } from '../run/config-entries';

export interface Difference {
  key: string;
  title: string;
  help: string;
  /** A text a config; absent where its learner has no such setting. */
  texts: (string | undefined)[];
}

/** The settings that differ among the configs that have them. */
export function configDiff(configs: readonly RunConfig[]): Difference[] {
  const settings = new Map<string, Difference>();
  configs.forEach((config, index) => {
    for (const { key, title, help, text } of configEntries(config)) {
      const [learner, ownKey] = key.split('.');
      const setting = settings.get(key) ?? {
        key,
        title: ownKey ? `${title} (${learner})` : title,
        help,
        texts: configs.map(() => undefined),
      };
      setting.texts[index] = text;
      settings.set(key, setting);
    }
  });
  return [...settings.values()].filter(({ texts }) => new Set(texts.filter((text) => text !== undefined)).size > 1);
}
