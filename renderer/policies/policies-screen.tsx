import { Bot, FolderInput } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { bestEvidence, type Savings } from '../../shared/model-card';
import type { ListedPolicy } from '../../shared/policy-listing';
import { addComparisons } from '../../shared/reward';
import { LINKED } from '../../shared/size-cost';
import { savedOn } from '../../shared/test-projects';
import { call, useCall } from '../api';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { rewardColumn, textColumn, timeColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { Loading } from '../ui/empty-state';
import { FolderDialog } from '../ui/folder-dialog';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Screen } from '../ui/screen';
import { toast } from '../ui/toast';
import { AgentPanel, useAgent } from './agent-panel';
import { usePolicies } from './policies-store';
import { PolicyDetail } from './policy-detail';

const SPLIT_TITLES = { test: 'held-out modules', validation: 'validation modules', train: 'training modules' };

/** A held-out project says the most. After that, a real link says more than any estimate. */
function evidence({ card }: ListedPolicy): { split: string; savings: Partial<Savings> } | undefined {
  if (card?.testProjects) {
    const { linked, total } = savedOn(card.testProjects);
    return { split: 'held-out projects', savings: { linked, objects: total } };
  }
  // Shared libraries save far more or far less, so they would blur what an executable can expect.
  const tested = card?.projects?.flatMap(
    ({ split, shared, guarded }) => (split === 'test' && !shared && guarded) || [],
  );
  if (tested) return { split: 'held-out projects', savings: { linked: addComparisons(tested).reward } };
  if (card?.programs) return { split: 'its programs', savings: { linked: addComparisons(card.programs).reward } };
  const best = card && bestEvidence(card);
  return best && { ...best, split: SPLIT_TITLES[best.split] };
}

const SAVED_HELP = "The share of its problem's cost that it saves over LLVM's heuristic, summed over the modules.";
const COLUMNS: Column<ListedPolicy>[] = [
  textColumn('Policy', ({ name }) => name, { grow: 2 }),
  textColumn('Origin', ({ origin, fault }) => (fault ? 'unreadable' : origin), {
    width: 104,
    cell: ({ origin, fault }) => (fault ? <Badge tone="error">unreadable</Badge> : <Badge>{origin}</Badge>),
  }),
  textColumn(
    'Made from',
    ({ card }) => (card?.projects ? 'the suite' : card?.corpora.map(({ name }) => name).join(', ')),
    { fromWindowWidth: 1100 },
  ),
  textColumn('Kind', ({ model, plan }) => (plan ? 'plan' : model?.problem), { width: 88 }),
  rewardColumn('Saved', 84, (policy) => evidence(policy)?.savings.objects, SAVED_HELP),
  rewardColumn(
    'Linked',
    84,
    (policy) => evidence(policy)?.savings.linked,
    `${LINKED.help} On recorded programs it is the real link.`,
  ),
  textColumn('Measured on', (policy) => evidence(policy)?.split, { width: 140 }),
  { ...timeColumn('Added', ({ addedAt }) => addedAt), fromWindowWidth: 1200 },
];

export function PoliciesScreen(): ReactNode {
  const { data: policies, error, reload } = useCall('policies.list', undefined);
  const chosenPath = usePolicies((state) => state.chosen);
  const chosen = policies?.find(({ path }) => path === chosenPath) ?? policies?.[0];
  const [importing, setImporting] = useState(false);
  const showsAgent = useAgent((state) => state.isOpen);

  function show({ path }: ListedPolicy): void {
    usePolicies.setState({ chosen: path });
    setImporting(false);
    reload();
  }

  async function remove({ path, origin, name, fault }: ListedPolicy): Promise<void> {
    if (origin === 'built in') return;
    await call('policies.forget', { path });
    reload();
    const undo = { label: 'Undo', run: async () => show(await call('policies.add', { path, origin })) };
    toast(`Took ${name} off the list. No file was deleted.`, fault ? undefined : undo);
  }

  return (
    <Screen
      title="Policies"
      subtitle="Use a plan or a policy in a build, measure it, or go on improving it."
      actions={
        <>
          <Button icon={Bot} aria-pressed={showsAgent} onClick={() => useAgent.setState({ isOpen: !showsAgent })}>
            Your own agent
          </Button>
          <Button icon={FolderInput} onClick={() => setImporting(true)}>
            Import a policy
          </Button>
        </>
      }
    >
      {showsAgent && <AgentPanel />}
      <ErrorNotice error={error} onRetry={reload} />
      {!policies && !error && <Loading />}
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
          <PolicyDetail key={chosen.path} policy={chosen} onRemove={() => remove(chosen)} onExported={show} />
        </>
      )}
      {importing && (
        <FolderDialog
          title="Import a policy"
          description="Lists a folder that Whittle exported, or another tool’s with model.tflite and output_spec.json. Its files stay where they are."
          label="Policy folder"
          verb="Import"
          onChoose={async (path) => show(await call('policies.add', { path, origin: 'imported' }))}
          onClose={() => setImporting(false)}
        />
      )}
    </Screen>
  );
}
