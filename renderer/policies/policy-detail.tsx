import { FolderOpen, ListX, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ListedPolicy } from '../../shared/policy-listing';
import { call, isDesktop } from '../api';
import { navigate } from '../app/navigation';
import { setText } from '../experiment/draft-store';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Tabs } from '../ui/tabs';
import { toastError } from '../ui/toast';
import { EvaluatePanel } from './evaluate-panel';
import { ForeignModelPanel } from './foreign-model-panel';
import { FeatureList, ModelCardPanel, PlanCardPanel } from './model-card';
import { PlanRecipesPanel } from './plan-recipes-panel';
import { evaluationOf } from './policies-store';
import { RecipesPanel } from './recipes-panel';
import { RefreshButton } from './refresh-button';

const NO_CARD = 'This folder has none. Evaluate it to see what it saves.';

export function PolicyDetail({ policy, onRemove }: { policy: ListedPolicy; onRemove: () => Promise<void> }): ReactNode {
  const { path, name, model, foreign, plan, card, fault } = policy;
  const folder = foreign?.selector ? path.slice(0, path.lastIndexOf('@')) : path;
  const [tab, setTab] = useState(evaluationOf(path).getState().input ? 'evaluate' : 'overview');
  function goOn(): void {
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
        <RecipesPanel folder={path} problem={model.problem} foreign={foreign} />
        {foreign ? (
          <ForeignModelPanel model={model} foreign={foreign} />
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
            {path}
          </div>
        </div>
        {model && (
          <Button icon={Play} onClick={goOn}>
            Go on training
          </Button>
        )}
        {plan && <RefreshButton plan={path} card={card} />}
        {!fault && isDesktop && (
          <Button icon={FolderOpen} onClick={() => void call('system.reveal', { path: folder }).catch(toastError)}>
            Show folder
          </Button>
        )}
        <Button icon={ListX} onClick={() => void onRemove().catch(toastError)}>
          Remove from list
        </Button>
      </div>
      <ErrorNotice error={fault} />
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
