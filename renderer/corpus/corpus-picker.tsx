import { CircleDot, FolderInput, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RecentCorpus } from '../../shared/calls/corpus';
import { call, useCall } from '../api';
import { navigate } from '../app/navigation';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Form } from '../ui/form';
import { folderName, plural } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { PathField } from '../ui/path-field';
import { TaskProgress } from '../ui/progress';
import { Screen } from '../ui/screen';
import { toastError } from '../ui/toast';
import { openCorpus, useOpening } from './corpus-store';
import { SamplesPanel } from './samples-panel';
import { SelectionBar } from './selection-bar';
import { useSelection } from './selection-store';

export function CorpusPicker(): ReactNode {
  const anyChosen = useSelection((state) => state.choices.length > 0);
  return (
    <Screen
      title="Corpus"
      subtitle="Choose the code that a search tunes, or that a policy learns from."
      footer={anyChosen && <SelectionBar />}
    >
      <OpeningStatus />
      <SamplesPanel />
      <OwnCorpus />
      <Recent />
    </Screen>
  );
}

export function OpeningStatus(): ReactNode {
  const { running, progress, error, cancel } = useOpening();
  return running ? (
    <Panel>
      <TaskProgress progress={progress} onCancel={cancel} />
    </Panel>
  ) : (
    <ErrorNotice error={error} />
  );
}

function OwnCorpus(): ReactNode {
  const [folder, setFolder] = useState('');
  return (
    <Panel
      title="Your own code"
      help="Open a recorded build or any folder with a corpus_description.json, or make one from a build."
      actions={
        <>
          <Button icon={CircleDot} onClick={() => navigate({ screen: 'record' })}>
            Record a build
          </Button>
          <Button icon={FolderInput} onClick={() => navigate({ screen: 'import' })}>
            Import a build
          </Button>
        </>
      }
    >
      <Form className="field-with-button" onSubmit={() => openCorpus(folder)}>
        <PathField label="Corpus folder" value={folder} onChange={setFolder} />
        <Button type="submit" variant="primary" disabled={folder.trim() === ''}>
          Open
        </Button>
      </Form>
    </Panel>
  );
}

function Recent(): ReactNode {
  const { data: corpora, error, reload } = useCall('corpus.recent', undefined);
  if (!corpora?.length) return <ErrorNotice error={error} />;
  return (
    <Panel title="Recent">
      <ul className="pick-list">
        {corpora.map((corpus) => (
          <RecentItem key={corpus.root} {...corpus} onForgotten={reload} />
        ))}
      </ul>
    </Panel>
  );
}

function RecentItem({ root, modules, present, onForgotten }: RecentCorpus & { onForgotten: () => void }): ReactNode {
  return (
    <li>
      <button type="button" title={root} onClick={() => void openCorpus(root)}>
        <strong>{folderName(root)}</strong>
        <span className="muted mono truncate spacer">{root}</span>
        {present ? (
          <span className="muted small">{plural(modules, 'module')}</span>
        ) : (
          <Badge tone="warning">Not found</Badge>
        )}
      </button>
      <IconButton
        label={`Take ${folderName(root)} off the list`}
        icon={X}
        size="small"
        onClick={() => void call('corpus.forget', { root }).then(onForgotten, toastError)}
      />
    </li>
  );
}
