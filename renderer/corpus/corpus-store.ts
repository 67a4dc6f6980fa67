import { create } from 'zustand';
import type { CorpusListing, SampleName } from '../../shared/corpus';
import { messageOf } from '../../shared/errors';
import { countRules, type FlagRules, flagRulesSchema } from '../../shared/flag-rules';
import type { CorpusChoice } from '../../shared/run-config';
import { matchNames } from '../../shared/subset-list';
import { call, type CallOptions, createTask } from '../api';
import { navigate } from '../app/navigation';
import { sortRows } from '../ui/table-rows';
import { applyFilters, type Filters, type ModuleRow, NO_FILTERS } from './filters';
import { choiceAt, showChoice, useSelection } from './selection-store';

/** The corpus on screen. Its subset is the modules that pass the filters and are ticked. */
interface OpenCorpus {
  listing?: CorpusListing;
  /** In order of name. */
  rows: ModuleRow[];
  filters: Filters;
  patternError?: string;
  /** The last filters that had no error. */
  applied: Filters;
  shown: ModuleRow[];
  ticked: ReadonlySet<string>;
  /** Names that were listed or ticked but are not usable modules. A later scan may find them usable. */
  unknown: string[];
  /** Whether a list or the user picked the modules. If not, a scan ticks every one. */
  isPicked: boolean;
  subset: ModuleRow[];
}

type Picks = Pick<OpenCorpus, 'ticked' | 'unknown' | 'isPicked'>;

const UNFILTERED = { filters: NO_FILTERS, patternError: undefined, applied: NO_FILTERS };
const CLOSED: OpenCorpus = {
  ...UNFILTERED,
  listing: undefined,
  rows: [],
  shown: [],
  ticked: new Set(),
  unknown: [],
  isPicked: false,
  subset: [],
};

export const useCorpus = create<OpenCorpus>(() => CLOSED);
export const useOpening = createTask(
  async (source: { path: string; flagRules?: FlagRules } | { name: SampleName }, options) => {
    if ('path' in source) await load(source.path, source.flagRules, options);
    else await load((await call('corpus.sample', source, options)).root, undefined, options);
    return true;
  },
);
/** The names of the last list that had no usable module, and so changed nothing. */
export const useRefusedNames = create<{ names?: string[] }>(() => ({}));

/** Gives whether the corpus opened. */
export async function openCorpus(path: string, flagRules?: FlagRules): Promise<boolean> {
  return (await useOpening.getState().start({ path, flagRules })) ?? false;
}

/** Goes to a corpus that has just been made. */
export function showNewCorpus(root: string): void {
  closeCorpus();
  void openCorpus(root);
  navigate({ screen: 'corpus' });
}

/** Brings back the corpus that was on screen before a reload. */
export function reopenCorpus(): void {
  const { open } = useSelection.getState();
  if (open && !useCorpus.getState().listing && !useOpening.getState().running) void openCorpus(open.choice.path);
}

export function closeCorpus(): void {
  useOpening.getState().reset();
  useSelection.setState({ open: undefined });
}

export function setFilters(change: Partial<Filters>): void {
  const filters = { ...useCorpus.getState().filters, ...change };
  try {
    update({
      filters,
      patternError: undefined,
      applied: filters,
      shown: applyFilters(useCorpus.getState().rows, filters),
    });
  } catch (error) {
    useCorpus.setState({ filters, patternError: messageOf(error).replace(/^.*: /, 'Not a regular expression: ') });
  }
}

export function clearFilters(): void {
  update({ ...UNFILTERED, shown: useCorpus.getState().rows });
}

export function setTicked(ticked: ReadonlySet<string>): void {
  const { rows, unknown } = useCorpus.getState();
  const isPicked = ticked.size < rows.length;
  update({ ticked, isPicked, unknown: isPicked && ticked.size > 0 ? unknown : [] });
}

/** Makes a list of names the subset. A list with no usable module changes nothing but the report of unknown names. */
export function selectNames(names: readonly string[]): void {
  const { listing, rows } = useCorpus.getState();
  if (!listing) return;
  const picks = picksIn(listing, names);
  if (picks.ticked.size === 0) useRefusedNames.setState({ names: picks.unknown });
  else update({ ...UNFILTERED, ...picks, shown: rows });
}

/** Every module, without `names`. */
function picksIn({ names: usable, problems }: CorpusListing, names?: readonly string[]): Picks {
  if (!names) return { ticked: new Set(usable), unknown: [], isPicked: false };
  const { found, unknown } = matchNames(names, [...usable, ...problems.map(({ name }) => name)]);
  const isUsable = new Set(usable);
  return {
    ticked: new Set(found.filter((name) => isUsable.has(name))),
    unknown: [...found.filter((name) => !isUsable.has(name)), ...unknown],
    isPicked: true,
  };
}

function update(change: Partial<OpenCorpus>, isNew = true): void {
  const corpus = { ...useCorpus.getState(), ...change };
  const { listing, rows, shown, ticked } = corpus;
  if (!listing) return;
  corpus.subset = ticked.size === rows.length ? shown : shown.filter(({ name }) => ticked.has(name));
  showChoice(choiceOf(listing, corpus), corpus.subset.length, isNew);
  useCorpus.setState(corpus);
  useRefusedNames.setState({ names: undefined });
}

function choiceOf(
  { root, flagRules, problems }: CorpusListing,
  { rows, subset, applied, unknown, isPicked }: OpenCorpus,
): CorpusChoice {
  const isFiltered = applied !== NO_FILTERS;
  // With no subset, a run takes the modules that are mended meanwhile, whether or not they would pass the filters.
  const isWhole = !isPicked && subset.length === rows.length && !(isFiltered && problems.length > 0);
  const unusable = new Set(isFiltered ? [] : problems.map(({ name }) => name));
  return {
    path: root,
    ...(!isWhole && { subset: [...subset.map(({ name }) => name), ...unknown.filter((name) => unusable.has(name))] }),
    ...(countRules(flagRules) > 0 && { flagRules }),
  };
}

/** What was last chosen of a corpus, on this screen or for the experiment. */
function earlierChoice(path: string): CorpusChoice | undefined {
  const { open } = useSelection.getState();
  return open?.choice.path === path ? open.choice : choiceAt(path);
}

/** Undefined stands for the rules that the corpus was last opened with, which must not creep into a draft that has none. */
function rulesFor(path: string): FlagRules | undefined {
  const isDrafted = choiceAt(path) !== undefined && useSelection.getState().stage !== 'launched';
  return earlierChoice(path)?.flagRules ?? (isDrafted ? flagRulesSchema.parse({}) : undefined);
}

async function load(path: string, flagRules: FlagRules | undefined, options: CallOptions): Promise<void> {
  const listing = await call('corpus.open', { path, flagRules: flagRules ?? rulesFor(path) }, options);
  // Only now is a typed path known to name a corpus that has rules here.
  if (!flagRules && listing.root !== path && rulesFor(listing.root)) return load(listing.root, undefined, options);
  const rows = sortRows(
    listing.names.map((name, index) => ({ name, bytes: listing.bitcodeBytes[index] })),
    ({ name }) => name,
  );
  const before = useCorpus.getState();
  if (before.listing?.root === listing.root) {
    const picks = picksIn(listing, before.isPicked ? [...before.ticked, ...before.unknown] : undefined);
    update({ listing, rows, ...picks, shown: applyFilters(rows, before.applied) });
  } else {
    const { open } = useSelection.getState();
    const picks = picksIn(listing, earlierChoice(listing.root)?.subset);
    update({ ...CLOSED, listing, rows, ...picks, shown: rows }, open?.choice.path !== listing.root || open.isNew);
  }
}

useSelection.subscribe(({ open }) => {
  if (!open && useCorpus.getState().listing) useCorpus.setState(CLOSED);
});
