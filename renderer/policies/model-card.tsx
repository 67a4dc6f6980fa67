import type { ReactNode } from 'react';
import { describeGaps, describeScope } from '../../shared/coverage';
import { caveats, type ModelCard, type Savings, SPLIT_MEANINGS } from '../../shared/model-card';
import type { ProgramSize } from '../../shared/program-sizes';
import { type Split, SPLITS } from '../../shared/run-records';
import { ProgramNotes } from '../programs/program-sizes';
import { Disclosure } from '../ui/disclosure';
import { Facts } from '../ui/facts';
import { formatCount, plural } from '../ui/format';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Reward } from '../ui/reward';
import './policies.css';
import { costOf } from '../../shared/problems/registry';
import { BYTES, LINKED } from '../../shared/size-cost';
import { formatChange } from '../app/cost-format';

const SPLIT_TITLES: Record<Split, string> = { test: 'Test', validation: 'Validation', train: 'Training' };

export function ModelCardPanel({ card }: { card: ModelCard }): ReactNode {
  const { run, corpora, compiler, features, layers } = card;
  return (
    <Panel
      title="Model card"
      help={`${costOf(card.problem).saved} over LLVM's heuristic by step ${run.step}, acting greedily.`}
    >
      {card.programs && <ProgramsTable programs={card.programs} />}
      <ProgramNotes report={card} />
      <SavingsTable card={card} />
      <p className="muted small">{LINKED.help}</p>
      {caveats(card).map((caveat) => (
        <Notice key={caveat} tone="warning">
          {caveat}
        </Notice>
      ))}
      <Facts
        items={[
          ['Worst regression', <Worst key="worst" card={card} />],
          [
            'Corpus',
            corpora.map(({ name, modules }, index) => (
              <div key={index}>
                {name}{' '}
                <span className="muted">
                  {SPLITS.map((split) => `${formatCount(modules[split])} ${split}`).join(', ')}
                </span>
              </div>
            )),
          ],
          ['Compiler', compiler.version],
          ['Run', `${run.name}: ${run.learner} learner, seed ${run.seed}`],
          ['Network', layers.join(' → ')],
        ]}
      />
      <FeatureList features={features} />
    </Panel>
  );
}

export function FeatureList({ features }: { features: string[] }): ReactNode {
  return (
    <Disclosure summary={`${plural(features.length, 'feature')} that the compiler must supply`}>
      <p className="mono muted">{features.join(', ')}</p>
    </Disclosure>
  );
}

export function ProgramsTable({ programs }: { programs: ProgramSize[] }): ReactNode {
  return (
    <table className="plain-table savings-table">
      <thead>
        <tr>
          <th scope="col">Program</th>
          <th scope="col" className="numeric">
            Text of the real link
          </th>
          <th scope="col" className="numeric">
            Saved
          </th>
        </tr>
      </thead>
      <tbody>
        {programs.map(({ name, baseline, policy, reward }) => (
          <tr key={name}>
            <th scope="row">
              <strong>{name}</strong>
              <div className="muted small">tuned on this program, so not held out</div>
            </th>
            <td className="numeric">{formatChange(BYTES, baseline, policy)}</td>
            <td className="numeric">
              <Reward value={reward} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function SavingsTable({ card: { problem, splits, corpora, programs } }: { card: ModelCard }): ReactNode {
  const total = costOf(problem).figures.find(({ key }) => key === 'total')?.title;
  const rows = [
    ...SPLITS.toReversed().map((split) => ({
      title: SPLIT_TITLES[split],
      meaning: SPLIT_MEANINGS[split],
      savings: splits[split],
    })),
    ...corpora.map(({ name, savings }) => ({
      title: `${name}, all splits`,
      meaning: 'training modules included, so not held out',
      savings,
    })),
  ].filter((row): row is typeof row & { savings: Savings } => row.savings !== undefined);
  if (rows.length === 0 && programs) return null;
  if (rows.length === 0)
    return <p className="muted">The run has not measured this checkpoint. Export it, then evaluate it.</p>;
  return (
    <table className="plain-table savings-table">
      <thead>
        <tr>
          <th scope="col">Measured on</th>
          {['Modules', total, LINKED.title].map((head) => (
            <th key={head} scope="col" className="numeric">
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ title, meaning, savings }, index) => (
          <tr key={index}>
            <th scope="row">
              <strong>{title}</strong>
              <div className="muted small">
                {meaning}
                {savings.unsampled > 0 && `; ${describeScope(savings)}`}
              </div>
            </th>
            <td className="numeric">
              {formatCount(savings.modules)}
              {describeGaps(savings) && (
                <div className="bad small" title={describeGaps(savings)}>
                  {formatCount(savings.failed + savings.leftOut)} failed
                </div>
              )}
            </td>
            <td className="numeric">
              <Reward value={savings.objects} />
            </td>
            <td className="numeric">
              <Reward value={savings.linked} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Worst({ card: { problem, worst } }: { card: ModelCard }): ReactNode {
  if (!worst) return <span className="muted">Not measured</span>;
  if (worst.reward >= 0) return 'None: no measured module got worse';
  return (
    <>
      <Reward value={worst.reward} /> in <span className="mono">{worst.name}</span>
      <div className="muted">
        {formatChange(costOf(problem), worst.baseline, worst.policy)}; a {SPLIT_TITLES[worst.split].toLowerCase()}{' '}
        module of {worst.corpus}
      </div>
    </>
  );
}
