import { GitCompareArrows } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { useCall } from '../api';
import { NewExperimentButton } from '../app/link';
import { navigate, type PolicyChoice, type RouteTo } from '../app/navigation';
import { isSearch } from '../experiment/catalogue';
import { useRuns, useRunsLoaded } from '../runs/run-listing';
import { Button } from '../ui/button';
import { EmptyState, Loading } from '../ui/empty-state';
import { SelectField } from '../ui/fields';
import { Screen } from '../ui/screen';
import './inspect.css';
import { PolicyDiff, type PolicyPair } from './policy-diff';
import { folderOf, PolicyPicker } from './policy-picker';

/** The given runs, or the newest two of one problem. A lone run is set against its own warm start. */
function firstChoices(runs: readonly RunSummary[], runIds: readonly string[] = []): [PolicyChoice, PolicyChoice] {
  const given = runs.filter(({ id }) => runIds.includes(id));
  const [newer, older] =
    given.length > 0 ? given : runs.filter(({ settings }) => settings.problem === runs[0].settings.problem);
  return [older ? { source: older.id } : { source: newer.id, step: 0 }, { source: newer.id }];
}

function Chooser({
  runs,
  route: { runIds, compared: last },
}: {
  runs: RunSummary[];
  route: RouteTo<'policy-diff'>;
}): ReactNode {
  const policies = useCall('policies.list', undefined).data?.filter(({ model }) => model) ?? [];
  const [[a, b], setChoices] = useState(() => (last ? [last.a, last.b] : firstChoices(runs, runIds)));
  const [hostId, setHostId] = useState(last?.hostId);
  const [host = runs[0]] = [hostId, a.source, b.source].flatMap((wanted) => runs.filter(({ id }) => id === wanted));
  const chosen: PolicyPair = { runId: host.id, a: folderOf(a, runs), b: folderOf(b, runs) };
  const [compared, setCompared] = useState((runIds ?? last) && chosen);
  const comparedRun = runs.find(({ id }) => id === compared?.runId);
  function choose(choices: [PolicyChoice, PolicyChoice], host = hostId): void {
    setChoices(choices);
    setHostId(host);
    setCompared(undefined);
  }
  function compare(): void {
    setCompared(chosen);
    navigate({ screen: 'policy-diff', compared: { a, b, hostId } }, { replace: true });
  }
  return (
    <>
      <div className="inspect-pickers">
        <PolicyPicker side="A" runs={runs} policies={policies} value={a} onChange={(next) => choose([next, b])} />
        <PolicyPicker side="B" runs={runs} policies={policies} value={b} onChange={(next) => choose([a, next])} />
        <SelectField
          label="On the modules of"
          options={runs.map(({ id, name }) => ({ value: id, label: name }))}
          value={host.id}
          onChange={(next) => choose([a, b], next)}
        />
      </div>
      {compared && comparedRun ? (
        <PolicyDiff run={comparedRun} pair={compared} />
      ) : (
        <EmptyState
          icon={GitCompareArrows}
          title="See where two policies part ways"
          actions={
            <Button variant="primary" onClick={compare}>
              Compare
            </Button>
          }
        >
          Each module is compiled with both, acting greedily. Compiles that are in the cache take no time.
        </EmptyState>
      )}
    </>
  );
}

/** With `runIds`, or after a reload, the comparison begins at once. */
export function PolicyDiffScreen({ route }: { route: RouteTo<'policy-diff'> }): ReactNode {
  const runs = useRuns().filter(({ status, settings }) => status.bestStep !== undefined && !isSearch(settings));

  const empty = useRunsLoaded() ? (
    <EmptyState icon={GitCompareArrows} title="No policies to compare" actions={<NewExperimentButton />}>
      A run that trains a network has its first one after the warm start. For searches, see Compare runs.
    </EmptyState>
  ) : (
    <Loading />
  );
  return (
    <Screen title="Compare policies" subtitle="Two checkpoints or exported policies, module by module.">
      {runs.length > 0 ? <Chooser runs={runs} route={route} /> : empty}
    </Screen>
  );
}
