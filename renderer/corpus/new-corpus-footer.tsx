import { ArrowLeft, ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { SearchButton } from '../search/search-button';
import { Button } from '../ui/button';
import { showNewCorpus } from './corpus-store';

interface NewCorpusFooterProps {
  root: string;
  /** A search is then the next step. */
  hasPrograms?: boolean;
  backLabel: string;
  onBack: () => void;
}

/** Follows the report of an import or a recording. */
export function NewCorpusFooter({ root, hasPrograms, backLabel, onBack }: NewCorpusFooterProps): ReactNode {
  return (
    <>
      <Button icon={ArrowLeft} onClick={onBack}>
        {backLabel}
      </Button>
      <span className="spacer" />
      <Button
        autoFocus={!hasPrograms}
        variant={hasPrograms ? 'default' : 'primary'}
        icon={ArrowRight}
        onClick={() => showNewCorpus(root)}
      >
        Open corpus
      </Button>
      {hasPrograms && <SearchButton autoFocus corpus={root} />}
    </>
  );
}
