import { ArrowLeft, RefreshCw, SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { CorpusListing } from '../../shared/corpus';
import { countRules } from '../../shared/flag-rules';
import { TryButton } from '../policies/try-button';
import { ProgramsPanel } from '../programs/programs-panel';
import { SearchButton } from '../search/search-button';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { folderName } from '../ui/format';
import { Screen } from '../ui/screen';
import { CorpusPicker, OpeningStatus } from './corpus-picker';
import { closeCorpus, openCorpus, reopenCorpus, useCorpus } from './corpus-store';
import './corpus.css';
import { FilterPanel } from './filter-panel';
import { CorpusFindings } from './findings';
import { FlagRulesDialog } from './flag-rules-dialog';
import { ModuleTable, SizeHistogram } from './module-table';
import { SelectionBar } from './selection-bar';
import { SubsetPanel } from './subset-panel';

export function CorpusScreen(): ReactNode {
  const listing = useCorpus((state) => state.listing);
  useEffect(reopenCorpus, []);
  return listing ? <OpenCorpus listing={listing} /> : <CorpusPicker />;
}

function OpenCorpus({ listing }: { listing: CorpusListing }): ReactNode {
  const [editingRules, setEditingRules] = useState(false);
  const { root, hasThinlto, flagRules } = listing;
  const actions = (
    <>
      <IconButton label="Scan again" icon={RefreshCw} onClick={() => void openCorpus(root, flagRules)} />
      <TryButton corpus={{ path: root, flagRules }} />
      <Button icon={SlidersHorizontal} onClick={() => setEditingRules(true)}>
        Flag rules{countRules(flagRules) > 0 && <Badge tone="info">{countRules(flagRules)}</Badge>}
      </Button>
      <Button icon={ArrowLeft} onClick={closeCorpus}>
        All corpora
      </Button>
    </>
  );
  return (
    <Screen
      title={
        <>
          {folderName(root)}
          {hasThinlto && <Badge tone="info">ThinLTO</Badge>}
        </>
      }
      subtitle={root}
      actions={actions}
      footer={<SelectionBar />}
    >
      {!editingRules && <OpeningStatus />}
      <CorpusFindings listing={listing} />
      <ProgramsPanel listing={listing} actions={<SearchButton corpus={root} />} />
      <div className="corpus-layout">
        <div className="stack corpus-side">
          <FilterPanel names={listing.names} />
          <SubsetPanel root={root} />
        </div>
        <div className="stack">
          {listing.names.length > 0 && <SizeHistogram sizes={listing.bitcodeBytes} />}
          <ModuleTable />
        </div>
      </div>
      {editingRules && <FlagRulesDialog listing={listing} onClose={() => setEditingRules(false)} />}
    </Screen>
  );
}
