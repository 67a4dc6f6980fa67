import { ChartLine, Download, GitCompareArrows, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { navigate } from '../app/navigation';
import { isSearch } from '../experiment/catalogue';
import { Button } from '../ui/button';
import { formatCount } from '../ui/format';
import { saveCsv } from '../ui/save-csv';
import { toastError } from '../ui/toast';
import { deleteRuns, namesOf } from './run-actions';
import { csvColumns } from './run-columns';
import { RunsControls } from './run-controls';

/** Ticks may be gathered under several filters to compare, but nothing changes a run that the filter hides. */
export function RunsToolbar({ shown, ticked }: Record<'shown' | 'ticked', readonly RunSummary[]>): ReactNode {
  const runIds = ticked.map(({ id }) => id);
  const inSight = shown.filter((run) => ticked.includes(run));
  const hidden = ticked.length - inSight.length;
  return (
    <>
      <Button
        size="small"
        icon={ChartLine}
        disabled={ticked.length === 0}
        onClick={() => navigate({ screen: 'compare', runIds })}
      >
        Compare{ticked.length > 0 && ` ${ticked.length}`}
      </Button>
      <Button
        size="small"
        icon={GitCompareArrows}
        disabled={ticked.length !== 2 || ticked.some(({ settings }) => isSearch(settings))}
        title="Compare two runs' best networks, module by module"
        onClick={() => navigate({ screen: 'policy-diff', runIds })}
      >
        By module
      </Button>
      <Button
        size="small"
        icon={Trash2}
        disabled={inSight.length === 0}
        title={inSight.length > 0 ? `Delete ${namesOf(inSight)}` : undefined}
        onClick={() => void deleteRuns(inSight).catch(toastError)}
      >
        Delete{inSight.length > 0 && ` ${inSight.length}`}
      </Button>
      <Button
        size="small"
        icon={Download}
        title="Save the ticked runs in sight, or all in sight, with every setting"
        onClick={() => saveCsv('runs', csvColumns(), inSight.length > 0 ? inSight : shown)}
      >
        CSV
      </Button>
      <RunsControls runs={inSight} size="small" />
      {hidden > 0 && <span className="muted small">{formatCount(hidden)} ticked and hidden</span>}
    </>
  );
}
