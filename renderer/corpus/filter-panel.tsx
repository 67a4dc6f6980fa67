import { memo, type ReactNode, useMemo } from 'react';
import { Button } from '../ui/button';
import { Segmented } from '../ui/choices';
import { NumberField, SelectField, TextField } from '../ui/fields';
import { formatCount } from '../ui/format';
import { Panel } from '../ui/panel';
import { clearFilters, setFilters, useCorpus } from './corpus-store';
import { foldersOf, NO_FILTERS } from './filters';

const SYNTAXES = [
  { value: 'glob', label: 'Glob' },
  { value: 'regex', label: 'Regex' },
] as const;
const HELP = { glob: 'Any part of a name, db/**, or !*test*', regex: 'Found anywhere in a name, as in ^(db|util)/' };

export function FilterPanel({ names }: { names: readonly string[] }): ReactNode {
  const filters = useCorpus((state) => state.filters);
  const patternError = useCorpus((state) => state.patternError);
  const { pattern, syntax, leastKilobytes, mostKilobytes, percent, seed } = filters;
  return (
    <Panel
      title="Filters"
      actions={
        <Button size="small" disabled={filters === NO_FILTERS} onClick={clearFilters}>
          Clear
        </Button>
      }
    >
      <FolderField names={names} />
      <div className="pattern-field">
        <TextField
          mono
          label="Name"
          help={HELP[syntax]}
          error={patternError}
          value={pattern}
          onChange={(next) => setFilters({ pattern: next })}
        />
        <Segmented
          label="Kind of pattern"
          options={SYNTAXES}
          value={syntax}
          onChange={(next) => setFilters({ syntax: next })}
        />
      </div>
      <div className="columns">
        <NumberField
          label="From (kB)"
          min={0}
          value={leastKilobytes}
          onChange={(next) => setFilters({ leastKilobytes: next })}
        />
        <NumberField
          label="Up to (kB)"
          min={0}
          value={mostKilobytes}
          onChange={(next) => setFilters({ mostKilobytes: next })}
        />
      </div>
      <div className="columns">
        <NumberField
          label="Random share (%)"
          placeholder="100"
          min={0}
          max={100}
          value={percent}
          onChange={(next) => setFilters({ percent: next })}
        />
        <NumberField
          label="Seed"
          placeholder="0"
          min={0}
          step={1}
          value={seed}
          onChange={(next) => setFilters({ seed: next })}
        />
      </div>
    </Panel>
  );
}

/** Memoized, so that typing in another field does not redraw hundreds of options. */
const FolderField = memo(function FolderField({ names }: { names: readonly string[] }): ReactNode {
  const folder = useCorpus((state) => state.filters.folder);
  const options = useMemo(
    () => [
      { value: '', label: 'All folders' },
      ...foldersOf(names).map(([value, modules]) => ({ value, label: `${value} (${formatCount(modules)})` })),
    ],
    [names],
  );
  return (
    <SelectField label="Folder" options={options} value={folder} onChange={(next) => setFilters({ folder: next })} />
  );
});
