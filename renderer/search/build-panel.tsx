import { CircleDot, FolderOpen, History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useCall } from '../api';
import { navigate } from '../app/navigation';
import { Button } from '../ui/button';
import { FolderDialog } from '../ui/folder-dialog';
import { folderName } from '../ui/format';
import { Menu } from '../ui/menu';
import { Panel } from '../ui/panel';
import { useSearchDraft } from './search-draft';

function choose(corpus: string): void {
  useSearchDraft.setState({ corpus, programs: undefined });
}

/** Says which recorded build is searched, and offers the others. */
export function BuildPanel({ corpus }: { corpus: string }): ReactNode {
  const [opening, setOpening] = useState(false);
  const recent = useCall('corpus.recent', undefined).data ?? [];
  const items = [
    { label: 'Keys sample', onSelect: () => choose('') },
    ...recent.filter(({ present }) => present).map(({ root }) => ({ label: root, onSelect: () => choose(root) })),
  ];
  const actions = (
    <>
      <Menu
        label="Recent"
        items={items}
        trigger={
          <Button size="small" icon={History}>
            Recent
          </Button>
        }
      />
      <Button size="small" icon={FolderOpen} onClick={() => setOpening(true)}>
        Open a recorded build
      </Button>
      <Button size="small" icon={CircleDot} onClick={() => navigate({ screen: 'record' })}>
        Record a build
      </Button>
    </>
  );
  return (
    <Panel title="Build" actions={actions}>
      <ul className="experiment-corpora">
        <li>
          <strong>{corpus ? folderName(corpus) : 'Keys sample'}</strong>
          {corpus ? (
            <span className="muted mono truncate spacer" title={corpus}>
              {corpus}
            </span>
          ) : (
            <span className="muted truncate">A C++ program on LevelDB. Your clang builds it when you start.</span>
          )}
        </li>
      </ul>
      {opening && (
        <FolderDialog
          title="Open a recorded build"
          description='The folder that the Record screen or "whittle cc --record" wrote.'
          label="Corpus folder"
          verb="Open"
          onChoose={async (path) => {
            choose((await call('corpus.open', { path })).root);
            setOpening(false);
          }}
          onClose={() => setOpening(false)}
        />
      )}
    </Panel>
  );
}
