import { Download, Save, Trash2, Upload } from 'lucide-react';
import { type ChangeEvent, type ReactNode, useRef, useState } from 'react';
import { type SavedSubset, SUBSET_NAME_LENGTH } from '../../shared/calls/corpus';
import { CORPUS_LIMITS } from '../../shared/corpus';
import { UserError } from '../../shared/errors';
import { formatSubsetList, parseSubsetList } from '../../shared/subset-list';
import { call, saveFile, useCall } from '../api';
import { Button, IconButton } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { TextField } from '../ui/fields';
import { folderName, formatCount, plural } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { toast, toastError } from '../ui/toast';
import { selectNames, useCorpus } from './corpus-store';

const subsetNames = (): string[] => useCorpus.getState().subset.map(({ name }) => name);

export function SubsetPanel({ root }: { root: string }): ReactNode {
  const { data: subsets = [], error, reload } = useCall('corpus.subsets', { root });
  const isEmpty = useCorpus((state) => state.subset.length === 0);
  const [naming, setNaming] = useState(false);
  const chooser = useRef<HTMLInputElement>(null);

  async function save(name: string, modules: string[]): Promise<void> {
    await call('corpus.saveSubset', { root, name, modules });
    reload();
  }

  async function remove(name: string): Promise<void> {
    const modules = await call('corpus.deleteSubset', { root, name });
    reload();
    toast(`Deleted the subset “${name}”`, { label: 'Undo', run: () => save(name, modules) });
  }

  function exportList(): void {
    saveFile(`${folderName(root)}-subset.txt`, new Blob([formatSubsetList(subsetNames())], { type: 'text/plain' }));
  }

  return (
    <Panel
      title="Subsets"
      actions={
        <Button size="small" icon={Save} disabled={isEmpty} onClick={() => setNaming(true)}>
          Save
        </Button>
      }
    >
      <ErrorNotice error={error} />
      {subsets.length === 0 ? (
        <p className="muted small">Save the selected modules by name to use them again.</p>
      ) : (
        <ul className="pick-list">
          {subsets.map(({ name, modules }) => (
            <li key={name}>
              <button
                type="button"
                onClick={() => void call('corpus.loadSubset', { root, name }).then(selectNames, toastError)}
              >
                <span className="truncate spacer">{name}</span>{' '}
                <span className="muted small">{formatCount(modules)}</span>
              </button>
              <IconButton
                label={`Delete ${name}`}
                icon={Trash2}
                size="small"
                onClick={() => void remove(name).catch(toastError)}
              />
            </li>
          ))}
        </ul>
      )}
      <div className="columns">
        <Button size="small" icon={Upload} onClick={() => chooser.current?.click()}>
          Import list
        </Button>
        <Button size="small" icon={Download} disabled={isEmpty} onClick={exportList}>
          Export list
        </Button>
      </div>
      <input
        ref={chooser}
        hidden
        type="file"
        aria-label="List of module names"
        onChange={(event) => void importList(event).catch(toastError)}
      />
      {naming && (
        <NameDialog taken={subsets} onSave={(name) => save(name, subsetNames())} onClose={() => setNaming(false)} />
      )}
    </Panel>
  );
}

async function importList({ target }: ChangeEvent<HTMLInputElement>): Promise<void> {
  const file = target.files?.item(0);
  // Choosing the same file again must count as a change.
  target.value = '';
  if (!file) return;
  if (file.size > CORPUS_LIMITS.listBytes)
    throw new UserError(`${file.name} is too large to be a list of modules. Choose another file.`);
  selectNames(parseSubsetList(await file.text(), file.name));
}

interface NameDialogProps {
  taken: readonly SavedSubset[];
  onSave: (name: string) => Promise<void>;
  onClose: () => void;
}

function NameDialog({ taken, onSave, onClose }: NameDialogProps): ReactNode {
  const [text, setText] = useState('');
  const count = useCorpus((state) => state.subset.length);
  const name = text.trim();
  const replaced = taken.find((subset) => subset.name === name);
  return (
    <Dialog
      title="Save subset"
      description={`${plural(count, 'module')}, kept in Whittle's data folder.`}
      onClose={onClose}
      submit={{
        label: replaced ? 'Replace' : 'Save',
        disabled: !name,
        run: () => onSave(name).then(onClose, toastError),
      }}
    >
      <TextField
        autoFocus
        label="Subset name"
        value={text}
        onChange={(next) => setText(next.slice(0, SUBSET_NAME_LENGTH))}
        help={replaced && `A subset of ${plural(replaced.modules, 'module')} has this name, and will be replaced.`}
      />
    </Dialog>
  );
}
