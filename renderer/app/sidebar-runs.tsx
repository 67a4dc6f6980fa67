import { Toolbar } from 'radix-ui';
import type { ReactNode } from 'react';
import { costOf } from '../../shared/problems/registry';
import { isActive, type RunSummary, type Score } from '../../shared/run-summary';
import { useIsLost } from '../api';
import { Swatch } from '../charts/swatch';
import { useRuns } from '../runs/run-listing';
import { RunName } from '../runs/run-name';
import { formatPercent } from '../ui/format';
import { ProgressBar } from '../ui/progress';
import { Link } from './link';
import { useRoute } from './navigation';

const MOST_IN_A_LIST = 12;

function bestText({ settings }: RunSummary, { linked, total = 0, byCommand, byPrograms }: Score): string {
  if (byPrograms) return `${formatPercent(linked ?? 0)} saved in the real link`;
  if (linked !== undefined) return `${formatPercent(linked)} saved linked, ${formatPercent(total)} in objects`;
  return `${formatPercent(total)} of the ${byCommand ? "command's cost" : costOf(settings).unit} saved`;
}

function RunLink({ run }: { run: RunSummary }): ReactNode {
  const { id, name, colour, status, best } = run;
  const route = useRoute();
  const here = route.screen === 'run' && route.runId === id;
  const scored = best && (status.state === 'finished' || status.state === 'running');
  // Staying on the same tab makes it easy to flip between two runs.
  const tab = route.screen === 'run' ? route.tab : undefined;
  return (
    <Toolbar.Link asChild>
      <Link
        to={{ screen: 'run', runId: id, tab }}
        className="sidebar-run"
        aria-current={here ? 'page' : undefined}
        title={best ? `${name}\nBest: ${bestText(run, best)}` : name}
      >
        <Swatch colour={colour} />
        <RunName run={run} />
        <span className={status.state === 'failed' ? 'bad' : 'muted'}>
          {scored ? formatPercent(best.linked ?? best.total ?? 0) : status.state}
        </span>
        {status.state === 'running' && <ProgressBar label={`Progress of ${name}`} share={status.progress} />}
      </Link>
    </Toolbar.Link>
  );
}

function RunList({ heading, runs }: { heading: string; runs: RunSummary[] }): ReactNode {
  return (
    runs.length > 0 && (
      <div role="group" aria-label={`${heading} runs`}>
        <div className="sidebar-heading">
          {heading}
          <span>saved</span>
        </div>
        {runs.slice(0, MOST_IN_A_LIST).map((run) => (
          <RunLink key={run.id} run={run} />
        ))}
      </div>
    )
  );
}

export function SidebarRuns(): ReactNode {
  const runs = useRuns();
  const isLost = useIsLost();
  const running = runs.filter((run) => run.status.state === 'running');
  const queued = runs.filter((run) => run.status.state === 'queued').reverse();
  return (
    // One stop for Tab, with the arrow keys inside it.
    <Toolbar.Root className="sidebar-runs" orientation="vertical" aria-label="Latest runs">
      <RunList heading={isLost ? 'Last seen live' : 'Live'} runs={[...running, ...queued]} />
      <RunList heading="Recent" runs={runs.filter((run) => !isActive(run))} />
    </Toolbar.Root>
  );
}
