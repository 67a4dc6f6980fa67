import { memo, type ReactNode, useMemo } from 'react';
import { Button } from '../ui/button';
import { Radios } from '../ui/choices';
import { fieldsOf, NumberField, SelectField, TextField } from '../ui/fields';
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
  const field = fieldsOf(filters, setFilters);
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
        <TextField mono label="Name" help={HELP[filters.syntax]} error={patternError} {...field('pattern')} />
        <Radios label="Kind of pattern" options={SYNTAXES} {...field('syntax')} />
      </div>
      <div className="columns">
        <NumberField label="From (kB)" min={0} {...field('leastKilobytes')} />
        <NumberField label="Up to (kB)" min={0} {...field('mostKilobytes')} />
      </div>
      <div className="columns">
        <NumberField label="Random share (%)" placeholder="100" min={0} max={100} {...field('percent')} />
        <NumberField label="Seed" placeholder="0" min={0} step={1} {...field('seed')} />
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
