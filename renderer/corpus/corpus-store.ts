import { create } from 'zustand';
import type { CorpusListing, SampleName } from '../../shared/corpus';
import { messageOf } from '../../shared/errors';
import type { FlagRules } from '../../shared/flag-rules';
import type { CorpusChoice } from '../../shared/run-config';
import { matchNames } from '../../shared/subset-list';
import { call, type CallOptions } from '../api';
import { sortRows } from '../ui/table-rows';
import { applyFilters, type Filters, type ModuleRow, NO_FILTERS } from './filters';
import { createLastingTask } from './lasting-task';
import { useSelection } from './selection-store';

/** The corpus on screen. Its subset is the modules that pass the filters and are ticked. */
interface OpenCorpus {
  listing?: CorpusListing;
  /** In order of name. */
  rows: ModuleRow[];
  filters: Filters;
  patternError?: string;
  shown: ModuleRow[];
  ticked: ReadonlySet<string>;
  subset: ModuleRow[];
  /** Names in the last list loaded that are not usable modules. */
  unknown: string[];
}

const CLOSED: OpenCorpus = {
  listing: undefined, rows: [], filters: NO_FILTERS, patternError: undefined, shown: [], ticked: new Set(), subset: [], unknown: [],
};

export const useCorpus = create<OpenCorpus>(() => CLOSED);
export const useOpening = createLastingTask();

/** The choice that this store last put in the selection. */
let lastChoice: CorpusChoice | undefined;

export function openCorpus(path: string, flagRules?: FlagRules): Promise<boolean> {
  return useOpening.getState().run((options) => load(path, flagRules, options));
}

export function openSample(name: SampleName): Promise<boolean> {
  return useOpening.getState().run(async (options) => load((await call('corpus.sample', { name }, options)).root, undefined, options));
}

export function closeCorpus(): void {
  useOpening.getState().cancel();
  useOpening.setState({ error: undefined });
  useCorpus.setState(CLOSED);
}

export function setFilters(change: Partial<Filters>): void {
  const filters = { ...useCorpus.getState().filters, ...change };
  try {
    update({ filters, patternError: undefined, shown: applyFilters(useCorpus.getState().rows, filters) });
  } catch (error) {
    useCorpus.setState({ filters, patternError: messageOf(error).replace(/^.*: /, 'Not a regular expression: ') });
  }
}

export function clearFilters(): void {
  update({ filters: NO_FILTERS, patternError: undefined, shown: useCorpus.getState().rows });
}

export function setTicked(ticked: ReadonlySet<string>): void {
  update({ ticked });
}

/** Makes a list of names the subset. A list with no known name changes nothing but the report of unknown ones. */
export function selectNames(names: readonly string[]): void {
  const { listing, rows } = useCorpus.getState();
  const { found, unknown } = matchNames(names, listing?.names ?? []);
  if (found.length === 0) useCorpus.setState({ unknown });
  else update({ filters: NO_FILTERS, patternError: undefined, shown: rows, ticked: new Set(found), unknown });
}

/** Puts the subset in the next experiment. From then on, changes to it are followed. */
export function chooseSubset(): void {
  const { listing, rows, subset } = useCorpus.getState();
  if (!listing || subset.length === 0) return;
  lastChoice = {
    path: listing.root,
    ...(subset.length < rows.length && { subset: subset.map(({ name }) => name) }),
    ...(countRules(listing.flagRules) > 0 && { flagRules: listing.flagRules }),
  };
  useSelection.getState().choose(lastChoice, subset.length);
}

export function countRules(rules: FlagRules): number {
  return rules.add.length + rules.delete.length + Object.keys(rules.replace).length;
}

function choiceAt(path: string | undefined): CorpusChoice | undefined {
  return useSelection.getState().choices.find((choice) => choice.path === path);
}

function update(change: Partial<OpenCorpus>): void {
  const { listing, rows, shown, ticked } = { ...useCorpus.getState(), ...change };
  useCorpus.setState({ ...change, subset: ticked.size === rows.length ? shown : shown.filter(({ name }) => ticked.has(name)) });
  if (choiceAt(listing?.root)) chooseSubset();
}

async function load(path: string, flagRules: FlagRules | undefined, options: CallOptions): Promise<void> {
  const listing = await call('corpus.open', { path, flagRules: flagRules ?? choiceAt(path)?.flagRules }, options);
  const rows = sortRows(listing.names.map((name, index) => ({ name, bytes: listing.bitcodeBytes[index] })), ({ name }) => name);
  const before = useCorpus.getState();
  if (before.listing?.root === listing.root && !before.patternError) {
    // A rescan keeps the filters, and leaves unticked what the user unticked.
    const known = new Set(before.listing.names);
    const ticked = new Set(listing.names.filter((name) => before.ticked.has(name) || !known.has(name)));
    update({ listing, rows, ticked, shown: applyFilters(rows, before.filters) });
  } else {
    const { found, unknown } = matchNames(choiceAt(listing.root)?.subset ?? listing.names, listing.names);
    update({ ...CLOSED, listing, rows, shown: rows, ticked: new Set(found), unknown });
  }
}

// Another screen may choose the open corpus anew, as cloning a run does. What is on screen is then out of date.
useSelection.subscribe(() => {
  const choice = choiceAt(useCorpus.getState().listing?.root);
  if (choice && choice !== lastChoice) useCorpus.setState(CLOSED);
});
