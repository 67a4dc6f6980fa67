import type { ReactNode } from 'react';
import { HOLD_OUTS } from '../../shared/hold-out';
import type { ModelCard } from '../../shared/model-card';
import { Facts } from '../ui/facts';
import { Panel } from '../ui/panel';
import { PlainTable } from '../ui/plain-table';
import { Reward } from '../ui/reward';
import { FeatureList } from './model-card';

/** The card of a policy that ships with Whittle, which is measured on whole projects. */
export function PretrainedCardPanel({
  card: { projects = [], compiler, features, layers },
}: {
  card: ModelCard;
}): ReactNode {
  const named = (split: string): string =>
    projects.flatMap((project) => (project.split === split ? `${project.name} ${project.version}` : [])).join(', ');
  const rows = projects.flatMap(({ name, language, shared, split, guarded, unguarded }) =>
    split === 'test'
      ? [
          [
            shared ? `${name} (shared library)` : name,
            language,
            <Reward value={unguarded?.reward} />,
            <Reward value={guarded?.reward} />,
          ],
        ]
      : [],
  );
  return (
    <Panel
      title="Model card"
      help={`Bytes saved in the real links of the test projects. Each is ${HOLD_OUTS.testProjects}.`}
    >
      <PlainTable
        numeric
        className="savings-table"
        headers={['Project', 'Language', 'No guard', 'With the guard']}
        rows={rows}
      />
      <Facts
        items={[
          ['Trained on', named('train')],
          ['Chosen on', named('validation')],
          ['Compiler', compiler.version],
          ['Network', layers.join(' → ')],
        ]}
      />
      <FeatureList features={features} />
    </Panel>
  );
}
