import { FolderOpen, ListX, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ListedPolicy } from '../../shared/policy-listing';
import { call, isDesktop } from '../api';
import { navigate } from '../app/navigation';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Tabs } from '../ui/tabs';
import { toastError } from '../ui/toast';
import { EvaluatePanel } from './evaluate-panel';
import { FeatureList, ModelCardPanel } from './model-card';
import { evaluationOf } from './policies-store';
import { RecipesPanel } from './recipes-panel';

export function PolicyDetail({ policy, onRemove }: { policy: ListedPolicy; onRemove: () => Promise<void> }): ReactNode {
  const { path, name, model, card, fault } = policy;
  const [tab, setTab] = useState(evaluationOf(path).getState().input ? 'evaluate' : 'overview');
  const overview = model && (
    <div className="policy-columns">
      <RecipesPanel folder={path} problem={model.problem} />
      {card ? (
        <ModelCardPanel card={card} />
      ) : (
        <Panel title="Model card" help="This folder has none. Evaluate the policy to see what it saves.">
          <FeatureList features={model.features} />
        </Panel>
      )}
    </div>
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
          <Button icon={Play} onClick={() => navigate({ screen: 'experiment', initialPolicy: path })}>
            Go on training
          </Button>
        )}
        {model && isDesktop && (
          <Button icon={FolderOpen} onClick={() => void call('system.reveal', { path }).catch(toastError)}>
            Show folder
          </Button>
        )}
        <Button icon={ListX} onClick={() => void onRemove().catch(toastError)}>
          Remove from list
        </Button>
      </div>
      <ErrorNotice error={fault} />
      {model && (
        <Tabs
          label={`Policy ${name}`}
          value={tab}
          onChange={setTab}
          tabs={[
            { value: 'overview', label: 'Overview', content: overview },
            {
              value: 'evaluate',
              label: 'Evaluate',
              content: <EvaluatePanel policy={path} problem={model.problem} card={card} />,
            },
          ]}
        />
      )}
    </div>
  );
}
