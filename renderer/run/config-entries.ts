import { Random } from '../../shared/random';
import type { CorpusChoice, RunConfig } from '../../shared/run-config';
import { isSearch } from '../experiment/catalogue';
import { settingsFor, textIn, textsOf } from '../experiment/settings';
import { plural } from '../ui/format';

/** One line of a run's config, as text. */
export interface ConfigEntry {
  key: string;
  title: string;
  help: string;
  text: string;
  changed: boolean;
}

/** Two subsets of one size are told apart by a fingerprint of their names. */
function subsetText({ subset }: CorpusChoice): string {
  if (!subset) return 'all modules';
  const fingerprint = new Random(subset.toSorted().join('\n')).uint32().toString(16).padStart(8, '0');
  return `${plural(subset.length, 'module')} #${fingerprint.slice(0, 6)}`;
}

function rulesText({ flagRules }: CorpusChoice): string {
  return (
    [
      ...(flagRules?.add ?? []).map((flag) => `add ${flag}`),
      ...(flagRules?.delete ?? []).map((flag) => `delete ${flag}`),
      ...Object.entries(flagRules?.replace ?? {}).map(([flag, value]) => `replace ${flag} ${value}`),
    ].join(', ') || 'none'
  );
}

/** The settings of other learners are left out, since they change nothing. */
export function configEntries(config: RunConfig): ConfigEntry[] {
  const ofCorpora = (
    key: string,
    title: string,
    help: string,
    textOf: (choice: CorpusChoice) => string,
  ): ConfigEntry => ({ key, title, help, text: config.corpora.map(textOf).join('; '), changed: false });
  const changed = textsOf(config);
  const corpora = ofCorpora('corpora', 'Corpora', 'Where the modules come from.', (choice) => choice.path);
  const settings = settingsFor(textIn(changed, 'learner'), changed).map(({ key, title, help }) => ({
    key,
    title,
    help,
    text: textIn(changed, key),
    changed: key in changed,
  }));
  if (isSearch(config)) {
    const programs = (): string => config.programs?.join(', ') ?? 'all';
    return [corpora, ofCorpora('programs', 'Programs', 'Those that the search tunes.', programs), ...settings];
  }
  return [
    corpora,
    ofCorpora('subset', 'Subset', 'The modules taken from each corpus, with a fingerprint of their names.', subsetText),
    ofCorpora('flagRules', 'Flag rules', "Edits to each corpus's commands.", rulesText),
    {
      key: 'testCorpora',
      title: 'Test projects',
      help: 'Held out whole, and measured once at the end.',
      text: config.testCorpora?.join('; ') || 'none',
      changed: 'testCorpora' in changed,
    },
    {
      key: 'trainOn',
      title: 'Moved into training',
      help: 'Modules that are trained on, whatever split they were dealt.',
      text: config.trainOn?.join('; ') || 'none',
      changed: 'trainOn' in changed,
    },
    ...settings,
    {
      key: 'rewardCommand',
      title: 'Reward command',
      help: "Gives the cost of the whole subset, in place of the problem's own.",
      text: [changed['reward.command'], changed['reward.traces']].filter(Boolean).join('; ') || 'none',
      changed: 'reward.kind' in changed,
    },
  ];
}
