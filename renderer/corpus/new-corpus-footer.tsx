import { ArrowLeft, ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { showNewCorpus } from './corpus-store';

interface NewCorpusFooterProps {
  root: string;
  backLabel: string;
  onBack: () => void;
}

/** Follows the report of an import or a recording. */
export function NewCorpusFooter({ root, backLabel, onBack }: NewCorpusFooterProps): ReactNode {
  return (
    <>
      <Button icon={ArrowLeft} onClick={onBack}>
        {backLabel}
      </Button>
      <span className="spacer" />
      <Button autoFocus variant="primary" icon={ArrowRight} onClick={() => showNewCorpus(root)}>
        Open corpus
      </Button>
    </>
  );
}
