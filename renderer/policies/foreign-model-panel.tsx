import type { ReactNode } from 'react';
import type { ListedPolicy } from '../../shared/policy-listing';
import { Facts } from '../ui/facts';
import { plural } from '../ui/format';
import { Panel } from '../ui/panel';
import { FeatureList } from './model-card';

const HELP =
  'It comes from another tool, and LiteRT runs it. Evaluate it to see what it saves. ' +
  'To go on training, a new network first learns to copy it.';

export function ForeignModelPanel({ model, foreign }: Required<Pick<ListedPolicy, 'model' | 'foreign'>>): ReactNode {
  const { bytes, operators, output, selector } = foreign;
  return (
    <Panel title="TFLite model" help={HELP}>
      <Facts
        items={[
          ['Problem', model.problem],
          ['Graph', `${plural(operators, 'operator')}, in ${plural(bytes, 'byte')}`],
          ['Output', output],
          ['Combined', selector === undefined ? 'No' : `Yes, and “${selector}” answers`],
        ]}
      />
      <FeatureList features={model.features} />
    </Panel>
  );
}
