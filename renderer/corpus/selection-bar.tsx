import { ArrowRight, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { sum } from '../../shared/statistics';
import { navigate } from '../app/navigation';
import { Button, IconButton } from '../ui/button';
import { folderName, formatBytes, formatCount, plural } from '../ui/format';
import { closeCorpus, openCorpus, useCorpus } from './corpus-store';
import { chooseOpen, removeChoice, useSelection, wouldReplace } from './selection-store';

/** The subset on screen, the corpora chosen so far, and the way on. */
export function SelectionBar(): ReactNode {
  const isOpen = useCorpus((state) => state.listing !== undefined);
  const total = useCorpus((state) => state.rows.length);
  const subset = useCorpus((state) => state.subset);
  const disabled = isOpen && subset.length === 0;

  function chooseThen(stage: 'draft' | 'adding', next: () => void): () => void {
    return () => {
      chooseOpen(stage);
      next();
    };
  }
  return (
    <>
      {isOpen && (
        <span role="status">
          <strong>
            {formatCount(subset.length)} of {plural(total, 'module')} selected
          </strong>
          <span className="muted"> · {formatBytes(sum(subset.map(({ bytes }) => bytes)))}</span>
        </span>
      )}
      <ChosenCorpora />
      {isOpen && (
        <Button icon={Plus} disabled={disabled} onClick={chooseThen('adding', closeCorpus)}>
          Add another corpus
        </Button>
      )}
      <Button
        variant="primary"
        icon={ArrowRight}
        disabled={disabled}
        onClick={chooseThen('draft', () => navigate({ screen: 'experiment' }))}
      >
        Set up experiment
      </Button>
    </>
  );
}

function ChosenCorpora(): ReactNode {
  const { choices, moduleCounts } = useSelection();
  const replaces = useSelection(wouldReplace);
  return (
    <div className="row spacer" role="group" aria-label="Corpora in the next experiment">
      {choices.length > 0 && <span className="muted small">{replaces ? 'In place of:' : 'In the experiment:'}</span>}
      {choices.map(({ path }) => (
        <span key={path} className="corpus-chip">
          <button type="button" title={path} onClick={() => void openCorpus(path)}>
            {folderName(path)}
            {moduleCounts[path] !== undefined && ` · ${formatCount(moduleCounts[path])}`}
          </button>
          <IconButton
            label={`Leave ${folderName(path)} out`}
            icon={X}
            size="small"
            onClick={() => removeChoice(path)}
          />
        </span>
      ))}
      {replaces && (
        <Button
          size="small"
          title="Train on this corpus beside them"
          onClick={() => useSelection.setState({ stage: 'adding' })}
        >
          Keep too
        </Button>
      )}
    </div>
  );
}
