import { ListPlus, RotateCcw, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { isActive } from '../../shared/run-summary';
import { useCall } from '../api';
import { freeName } from '../experiment/run-name';
import { SettingFields, SettingGroup } from '../experiment/setting-fields';
import { allSettings, parseSettings, settingOf } from '../experiment/settings';
import { ProgramsPanel } from '../programs/programs-panel';
import { useRuns } from '../runs/run-listing';
import { Button } from '../ui/button';
import { TextField } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { TaskProgress } from '../ui/progress';
import { Screen } from '../ui/screen';
import { toast } from '../ui/toast';
import { BuildPanel } from './build-panel';
import { BLANK_SEARCH, setSearchText, useSearchDraft, withSearcher } from './search-draft';
import { RECORDED_SAMPLE, useSearchStart } from './start-search';

const MAIN = ['minutes', 'initialPolicy'];

function startOver(): void {
  const draft = useSearchDraft.getState();
  useSearchDraft.setState(BLANK_SEARCH);
  toast('The form is back at its defaults.', { label: 'Undo', run: () => useSearchDraft.setState(draft) });
}

export function SearchScreen(): ReactNode {
  const draft = useSearchDraft();
  const { corpus } = draft;
  const runs = useRuns();
  const starting = useSearchStart();
  const scan = useCall('corpus.open', corpus ? { path: corpus } : null);
  const texts = withSearcher(draft.texts);
  const { errors } = parseSettings(texts);
  const form = { texts, errors, onChange: setSearchText };

  const recorded = corpus ? (scan.data?.programs.map(({ name }) => name) ?? []) : [RECORDED_SAMPLE];
  const chosen = recorded.filter((name) => draft.programs?.includes(name) ?? true);
  const madeUpName = freeName(
    chosen,
    'search',
    runs.map(({ name }) => name),
  ).trim();
  const [mistake] = [
    ...Object.entries(errors).map(([key, error]) => `${settingOf(texts, key)?.title}: ${error}`),
    ...(recorded.length > 0 && chosen.length === 0 ? ['Tick at least one program.'] : []),
  ];
  const disabled = mistake !== undefined || chosen.length === 0 || starting.running;

  async function start(queued: boolean): Promise<void> {
    const programs = chosen.length < recorded.length ? chosen : undefined;
    const runId = await starting.start({ ...draft, name: draft.name.trim() || madeUpName, programs, queued });
    if (runId) useSearchDraft.setState({ name: '' });
  }

  const footer = (
    <div className="stack spacer">
      <ErrorNotice error={starting.error} />
      <div className="experiment-footer">
        <TextField
          inline
          label="Name"
          placeholder={madeUpName}
          value={draft.name}
          onChange={(name) => useSearchDraft.setState({ name })}
        />
        <div className="experiment-estimate" role="status">
          {starting.running && <TaskProgress progress={starting.progress} onCancel={starting.cancel} />}
          <span className="bad">{mistake}</span>
        </div>
        {runs.some(isActive) && (
          <Button size="large" icon={ListPlus} disabled={disabled} onClick={() => void start(true)}>
            Queue
          </Button>
        )}
        <Button variant="primary" size="large" icon={Search} disabled={disabled} onClick={() => void start(false)}>
          Start search
        </Button>
      </div>
    </div>
  );
  return (
    <Screen
      title="New search"
      subtitle="Tune the programs of a recorded build. The result is a plan, and is never larger than the plain build."
      footer={footer}
      actions={
        <Button icon={RotateCcw} onClick={startOver}>
          Start over
        </Button>
      }
    >
      <BuildPanel corpus={corpus} />
      {scan.loading && !scan.data && <TaskProgress progress={scan.progress} />}
      <ErrorNotice error={scan.error} onRetry={scan.reload} />
      {scan.data && (
        <ProgramsPanel
          listing={scan.data}
          help="The ticked ones are tuned whole, with the flags that they were recorded with."
          selected={new Set(chosen)}
          onSelectedChange={(ticked) => useSearchDraft.setState({ programs: [...ticked] })}
        />
      )}
      {scan.data?.programs.length === 0 && (
        <Notice tone="warning" title="This corpus has no program to search">
          A search needs the build's links. Record the build, or train a network on this corpus in New experiment.
        </Notice>
      )}
      <Panel title="Settings">
        <SettingFields settings={allSettings(texts).filter(({ key }) => MAIN.includes(key))} form={form} />
        <SettingGroup
          title="More settings"
          settings={allSettings(texts).filter(({ key }) => key !== 'learner' && !MAIN.includes(key))}
          form={form}
        />
      </Panel>
    </Screen>
  );
}
