import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { OptLevel } from '../../shared/corpus';
import { call, useCall, useTask } from '../api';
import { useSelection } from '../corpus/selection-store';
import { Button, IconButton } from '../ui/button';
import { FolderDialog } from '../ui/folder-dialog';
import { folderName } from '../ui/format';
import { Menu } from '../ui/menu';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { TaskProgress } from '../ui/progress';
import { setText, useDraft } from './draft-store';
import { testCorporaIn } from './settings';

function setFolders(change: (folders: string[]) => string[]): void {
  setText('testCorpora', [...new Set(change(testCorporaIn(useDraft.getState().texts)))].join('\n'));
}

const add = (folder: string): void => setFolders((folders) => [...folders, folder]);

export function TestProjectsPanel({ optLevel }: { optLevel: OptLevel }): ReactNode {
  const folders = testCorporaIn(useDraft((draft) => draft.texts));
  const trained = useSelection((selection) => selection.choices);
  const samples = useCall('corpus.samples', undefined).data ?? [];
  const recent = useCall('corpus.recent', undefined).data ?? [];
  const building = useTask('corpus.sample');
  const [browsing, setBrowsing] = useState(false);

  const items = [
    { label: 'A corpus folder…', onSelect: () => setBrowsing(true) },
    ...recent
      .filter(({ root, present }) => present && !folders.includes(root) && !trained.some(({ path }) => path === root))
      .map(({ root }) => ({ label: root, onSelect: () => add(root) })),
    ...samples
      .filter(({ project }) => project?.split === 'test')
      .map(({ name, title, project }) => ({
        label: `${title} sample (${project?.language})`,
        disabled: building.running,
        onSelect: () => void building.start({ name, optLevel }).then((built) => built && add(built.root)),
      })),
  ];
  const trigger = (
    <Button size="small" icon={Plus}>
      Add a test project
    </Button>
  );
  return (
    <Panel
      title="Test projects"
      help="Other projects, held out whole and measured once at the end. They tell how the policy does on code that it has never seen."
      actions={<Menu label="Add a test project" items={items} trigger={trigger} />}
    >
      {folders.length > 0 && (
        <ul className="experiment-corpora">
          {folders.map((folder) => (
            <li key={folder}>
              <strong>{folderName(folder)}</strong>
              <span className="muted mono truncate spacer" title={folder}>
                {folder}
              </span>
              <IconButton
                label={`Remove the test project ${folderName(folder)}`}
                icon={X}
                size="small"
                onClick={() => setFolders((all) => all.filter((other) => other !== folder))}
              />
            </li>
          ))}
        </ul>
      )}
      {building.running && <TaskProgress progress={building.progress} onCancel={building.cancel} />}
      <ErrorNotice error={building.error} />
      {browsing && (
        <FolderDialog
          title="Add a test project"
          description="A corpus that shares no sources with those that are trained on."
          label="Corpus folder"
          verb="Add"
          onChoose={async (path) => {
            add((await call('corpus.open', { path })).root);
            setBrowsing(false);
          }}
          onClose={() => setBrowsing(false)}
        />
      )}
    </Panel>
  );
}
