import { FolderOpen, ListX, Play, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ListedPolicy } from '../../shared/policy-listing';
import type { ProblemName } from '../../shared/run-config';
import { call, isDesktop } from '../api';
import { navigate } from '../app/navigation';
import { setText } from '../experiment/draft-store';
import { Button } from '../ui/button';
import { FolderDialog } from '../ui/folder-dialog';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Tabs } from '../ui/tabs';
import { toastError } from '../ui/toast';
import { EvaluatePanel } from './evaluate-panel';
import { ForeignModelPanel } from './foreign-model-panel';
import { FeatureList, ModelCardPanel, PlanCardPanel } from './model-card';
import { PlanRecipesPanel } from './plan-recipes-panel';
import { evaluationOf } from './policies-store';
import { PretrainedCardPanel } from './pretrained-card';
import { RecipesPanel } from './recipes-panel';
import { RefreshButton } from './refresh-button';

const NO_CARD = 'This folder has none. Evaluate it to see what it saves.';

interface PolicyDetailProps {
  policy: ListedPolicy;
  onRemove: () => Promise<void>;
  onExported: (copy: ListedPolicy) => void;
}

export function PolicyDetail({ policy, onRemove, onExported }: PolicyDetailProps): ReactNode {
  const { path, name, model, foreign, plan, card, fault } = policy;
  const folder = foreign?.selector ? path.slice(0, path.lastIndexOf('@')) : path;
  const isBuiltIn = policy.origin === 'built in';
  const [exporting, setExporting] = useState(false);
  const [tab, setTab] = useState(evaluationOf(path).getState().input ? 'evaluate' : 'overview');
  function goOn(problem: ProblemName): void {
    setText('problem', problem);
    setText('initialPolicy', path);
    navigate({ screen: 'experiment' });
  }
  const overview = plan ? (
    <div className="policy-columns">
      <PlanRecipesPanel folder={path} plan={plan} />
      {card ? <PlanCardPanel card={card} /> : <Panel title="Plan card" help={NO_CARD} />}
    </div>
  ) : (
    model && (
      <div className="policy-columns">
        <RecipesPanel
          folder={path}
          problem={model.problem}
          foreign={foreign}
          hasFiles={!isBuiltIn && Boolean(foreign ?? policy.hasForms)}
          unlimited={card?.unlimited}
          tuned={card?.profiled}
        />
        {foreign ? (
          <ForeignModelPanel model={model} foreign={foreign} />
        ) : card?.projects ? (
          <PretrainedCardPanel card={card} />
        ) : card ? (
          <ModelCardPanel card={card} />
        ) : (
          <Panel title="Model card" help={NO_CARD}>
            <FeatureList features={model.features} />
          </Panel>
        )}
      </div>
    )
  );
  return (
    <div className="stack policy-detail">
      <div className="row">
        <div className="grow">
          <h2 className="truncate">{name}</h2>
          <div className="mono muted truncate" title={path}>
            {isBuiltIn ? 'Comes with Whittle, and needs no training.' : path}
          </div>
        </div>
        {model && (
          <Button icon={Play} onClick={() => goOn(model.problem)}>
            Go on training
          </Button>
        )}
        {plan && <RefreshButton plan={path} card={card} />}
        {!fault && !isBuiltIn && isDesktop && (
          <Button icon={FolderOpen} onClick={() => void call('system.reveal', { path: folder }).catch(toastError)}>
            Show folder
          </Button>
        )}
        {isBuiltIn ? (
          <Button icon={Upload} onClick={() => setExporting(true)}>
            Export…
          </Button>
        ) : (
          <Button icon={ListX} onClick={() => void onRemove().catch(toastError)}>
            Remove from list
          </Button>
        )}
      </div>
      <ErrorNotice error={fault} />
      {exporting && (
        <FolderDialog
          title={`Export ${name}`}
          description="Writes the TFLite model, its C++ form and the model card."
          label="Policy folder"
          verb="Export"
          onChoose={async (out) => onExported(await call('policies.exportBuiltIn', { name: path, out }))}
          onClose={() => setExporting(false)}
        />
      )}
      {!fault && (
        <Tabs
          label={`Policy ${name}`}
          value={tab}
          onChange={setTab}
          tabs={[
            { value: 'overview', label: 'Overview', content: overview },
            {
              value: 'evaluate',
              label: 'Evaluate',
              content: <EvaluatePanel policy={path} problem={model?.problem} card={card} />,
            },
          ]}
        />
      )}
    </div>
  );
}
