import { ListPlus, Play, RotateCcw } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useMemo } from 'react';
import { PROBLEM_INFO } from '../../shared/problems/registry';
import { isActive } from '../../shared/run-summary';
import { useCall } from '../api';
import { enterForm, useSelection } from '../corpus/selection-store';
import { useRuns } from '../runs/run-listing';
import { Button } from '../ui/button';
import { TextField } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { TaskProgress } from '../ui/progress';
import { Screen } from '../ui/screen';
import { CorporaPanel } from './corpora-panel';
import { resetDraft, setText, useDraft } from './draft-store';
import { combined, SAMPLE_WORKLOAD, splitCounts } from './estimate';
import { EstimateLine } from './estimate-line';
import './experiment.css';
import { RewardPanel } from './reward-panel';
import { freeName } from './run-name';
import { parseSettings, problemIn, textIn } from './settings';
import { SettingsPanel } from './settings-panel';
import { planRuns } from './sweep';
import { SweepPanel } from './sweep-panel';
import { TestProjectsPanel } from './test-projects-panel';
import { DEFAULT_SAMPLE, useLaunch } from './use-launch';

export function ExperimentScreen(): ReactNode {
  useLayoutEffect(enterForm, []);
  const { name, texts, axes, seeds } = useDraft();
  const corpora = useSelection((selection) => selection.choices);
  const runs = useRuns();
  const { purpose, optLevel } = PROBLEM_INFO[problemIn(texts)];
  const launch = useLaunch(optLevel);
  const parsed = parseSettings(texts);
  const cores = useCall('runs.cores', undefined).data;
  const clang = textIn(texts, 'clang').trim() || undefined;
  const scan = useCall(
    'runs.workload',
    useMemo(() => (corpora.length > 0 ? { corpora, clang } : null), [corpora, clang]),
  );
  const workload = corpora.length > 0 ? scan.data && combined(scan.data) : SAMPLE_WORKLOAD;
  const plan = useMemo(() => planRuns(texts, axes, seeds), [texts, axes, seeds]);
  const isSweep = seeds > 1 || axes.length > 0;

  const paths = corpora.length > 0 ? corpora.map(({ path }) => path) : [DEFAULT_SAMPLE];
  const taken = runs.flatMap((run) => [run.name, run.sweep?.name ?? '']);
  const madeUpName = freeName(paths, isSweep ? 'sweep' : textIn(texts, 'learner'), taken);
  const disabled = plan.runs.length === 0 || scan.error !== undefined || launch.busy;
  const start = (queued: boolean) => (): void => launch.start(name.trim() || madeUpName, plan.runs, queued);

  const footer = (
    <div className="stack spacer">
      <ErrorNotice error={launch.error} />
      <div className="experiment-footer">
        <TextField
          inline
          label="Name"
          placeholder={madeUpName}
          value={name}
          onChange={(text) => useDraft.setState({ name: text })}
        />
        <div className="experiment-estimate" role="status">
          {launch.sample.running && <TaskProgress progress={launch.sample.progress} onCancel={launch.sample.cancel} />}
          {!launch.sample.running && plan.error && <span className="bad">{plan.error}</span>}
          {!launch.sample.running && !plan.error && workload && cores && (
            <EstimateLine planned={plan.runs} corpora={corpora} workload={workload} cores={cores} />
          )}
        </div>
        {!isSweep && runs.some(isActive) && (
          <Button size="large" icon={ListPlus} disabled={disabled} onClick={start(true)}>
            Queue
          </Button>
        )}
        <Button
          variant="primary"
          size="large"
          icon={isSweep ? ListPlus : Play}
          disabled={disabled}
          onClick={start(isSweep)}
        >
          {isSweep ? 'Queue sweep' : 'Train'}
        </Button>
      </div>
    </div>
  );
  return (
    <Screen
      title="New experiment"
      subtitle={`Train a policy that ${purpose}. The defaults are a good start.`}
      footer={footer}
      actions={
        <Button icon={RotateCcw} onClick={resetDraft}>
          Start over
        </Button>
      }
    >
      <CorporaPanel
        optLevel={optLevel}
        workloads={scan.data}
        error={scan.error}
        onSample={(sample) => void launch.addSample(sample)}
        split={workload && plan.runs[0] && splitCounts(plan.runs[0].settings, workload)}
      />
      {texts.trainOn && (
        <Notice actions={<Button onClick={() => setText('trainOn', '')}>Clear</Button>}>
          Moved into training, whatever the split: {texts.trainOn.replaceAll('\n', ', ')}
        </Notice>
      )}
      <SettingsPanel errors={parsed.errors} />
      <TestProjectsPanel optLevel={optLevel} />
      <RewardPanel parsed={parsed} />
      <SweepPanel />
    </Screen>
  );
}
