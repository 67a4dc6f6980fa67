import { FolderInput, Package } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { bestEvidence } from '../../shared/model-card';
import type { ListedPolicy } from '../../shared/policy-listing';
import { LINKED } from '../../shared/size-cost';
import { call, useCall } from '../api';
import { navigate } from '../app/navigation';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { type Column, DataTable } from '../ui/data-table';
import { EmptyState, Loading } from '../ui/empty-state';
import { FolderDialog } from '../ui/folder-dialog';
import { formatAgo } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Reward } from '../ui/reward';
import { Screen } from '../ui/screen';
import { toast } from '../ui/toast';
import { usePolicies } from './policies-store';
import { PolicyDetail } from './policy-detail';

function evidence({ card }: ListedPolicy): ReturnType<typeof bestEvidence> {
  return card && bestEvidence(card);
}

function savingsColumn(id: 'objects' | 'linked', header: string, help: string): Column<ListedPolicy> {
  const value = (policy: ListedPolicy): number | undefined => evidence(policy)?.savings[id];
  return { id, header, help, value, numeric: true, width: 84, cell: (policy) => <Reward value={value(policy)} /> };
}

const COLUMNS: Column<ListedPolicy>[] = [
  { id: 'name', header: 'Policy', grow: 2, value: ({ name }) => name },
  {
    id: 'origin',
    header: 'Origin',
    width: 104,
    value: ({ origin, fault }) => (fault ? 'unreadable' : origin),
    cell: ({ origin, fault }) => (fault ? <Badge tone="error">unreadable</Badge> : <Badge>{origin}</Badge>),
  },
  { id: 'corpus', header: 'Trained on', value: ({ card }) => card?.corpora.map(({ name }) => name).join(', ') },
  { id: 'problem', header: 'Problem', width: 88, value: ({ model }) => model?.problem },
  savingsColumn(
    'objects',
    'Saved',
    "The share of its problem's cost that it saves over LLVM's heuristic, summed over the modules.",
  ),
  savingsColumn('linked', 'Linked', LINKED.help),
  { id: 'split', header: 'Measured on', width: 120, value: (policy) => evidence(policy)?.split },
  {
    id: 'added',
    header: 'Added',
    width: 110,
    value: ({ addedAt }) => addedAt,
    cell: ({ addedAt }) => formatAgo(addedAt),
  },
];

export function PoliciesScreen(): ReactNode {
  const { data: policies, error, reload } = useCall('policies.list', undefined);
  const chosenPath = usePolicies((state) => state.chosen);
  const chosen = policies?.find(({ path }) => path === chosenPath) ?? policies?.[0];
  const [importing, setImporting] = useState(false);

  function show({ path }: ListedPolicy): void {
    usePolicies.setState({ chosen: path });
    setImporting(false);
    reload();
  }

  async function remove({ path, origin, name, fault }: ListedPolicy): Promise<void> {
    await call('policies.forget', { path });
    reload();
    const undo = { label: 'Undo', run: async () => show(await call('policies.add', { path, origin })) };
    toast(`Took ${name} off the list. No file was deleted.`, fault ? undefined : undo);
  }

  return (
    <Screen
      title="Policies"
      subtitle="Use an exported policy in a build, measure it on other code, or go on training it."
      actions={
        <Button icon={FolderInput} onClick={() => setImporting(true)}>
          Import a policy
        </Button>
      }
    >
      <ErrorNotice error={error} onRetry={reload} />
      {!policies && !error && <Loading />}
      {policies?.length === 0 && (
        <EmptyState
          icon={Package}
          title="No policies yet"
          actions={
            <Button variant="primary" onClick={() => navigate({ screen: 'runs' })}>
              Go to the runs
            </Button>
          }
        >
          Open a run and export a checkpoint from its Export tab, or import a policy that was exported elsewhere.
        </EmptyState>
      )}
      {policies && chosen && (
        <>
          <Panel flush>
            <DataTable
              label="Policies"
              rows={policies}
              columns={COLUMNS}
              rowKey={({ path }) => path}
              height={182}
              currentKey={chosen.path}
              onOpen={({ path }) => usePolicies.setState({ chosen: path })}
            />
          </Panel>
          <PolicyDetail key={chosen.path} policy={chosen} onRemove={() => remove(chosen)} />
        </>
      )}
      {importing && (
        <FolderDialog
          title="Import a policy"
          description="Lists a folder that Whittle exported, here or on another machine. Its files stay where they are."
          label="Policy folder"
          verb="Import"
          onChoose={async (path) => show(await call('policies.add', { path, origin: 'imported' }))}
          onClose={() => setImporting(false)}
        />
      )}
    </Screen>
  );
}
