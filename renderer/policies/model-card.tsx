import type { ReactNode } from 'react';
import { describeGaps, describeScope } from '../../shared/coverage';
import { HOLD_OUTS } from '../../shared/hold-out';
import { caveats, type ModelCard, type Savings, savingsOf } from '../../shared/model-card';
import { costOf } from '../../shared/problems/registry';
import type { ProgramSize } from '../../shared/program-sizes';
import { type Split, SPLITS } from '../../shared/run-records';
import { BYTES, LINKED } from '../../shared/size-cost';
import type { TestProject } from '../../shared/test-projects';
import { formatChange } from '../app/cost-format';
import { ChoiceStats } from '../profile/hot-functions';
import { ProgramNotes, unlikeTheLinks } from '../programs/program-sizes';
import { Disclosure } from '../ui/disclosure';
import { Facts } from '../ui/facts';
import { formatCount, plural } from '../ui/format';
import { Warnings } from '../ui/notice';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { PlainTable } from '../ui/plain-table';
import { Reward } from '../ui/reward';
import { Stats } from '../ui/stat';
import './policies.css';

const SPLIT_TITLES: Record<Split, string> = { test: 'Test', validation: 'Validation', train: 'Training' };

export function ModelCardPanel({ card }: { card: ModelCard }): ReactNode {
  const { run, corpora, compiler, features, layers } = card;
  return (
    <Panel
      title="Model card"
      help={`${costOf(card).saved} over LLVM's heuristic by step ${run.step}, acting greedily.`}
    >
      <ProgramsTable programs={card.programs} projects={card.testProjects} />
      <ProgramNotes report={card} />
      {(card.executed ?? card.chosen) && (
        <Stats>
          <ChoiceStats cost={costOf(card)} report={card} />
        </Stats>
      )}
      <SavingsTable card={card} />
      <p className="muted small">{LINKED.help + unlikeTheLinks(card)}</p>
      <Warnings texts={caveats(card)} />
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

export function PlanCardPanel({ card }: { card: ModelCard }): ReactNode {
  const { run, corpora, compiler, programs = [], decisions = 0 } = card;
  return (
    <Panel title="Plan card" help={`Bytes saved over the plain build by the plan of step ${run.step}.`}>
      <ProgramsTable programs={programs} />
      <ProgramNotes report={card} />
      {caveats(card).map((caveat) => (
        <Notice key={caveat}>{caveat}</Notice>
      ))}
      <Facts
        items={[
          ['Decisions', formatCount(decisions)],
          ['Build', corpora.map(({ name, modules }) => `${name}, ${plural(modules.train, 'module')}`).join('; ')],
          ['Compiler', compiler.version],
          ['Search', `${run.name}, seed ${run.seed}`],
        ]}
      />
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

export function ProgramsTable({
  programs = [],
  projects = [],
}: {
  programs?: ProgramSize[];
  projects?: TestProject[];
}): ReactNode {
  const rowOf = ({ name, baseline, policy, reward }: ProgramSize, holdOut: string): ReactNode[] => [
    <RowHeading title={name}>{holdOut}</RowHeading>,
    formatChange(BYTES, baseline, policy),
    <Reward value={reward} />,
  ];
  const rows = [
    ...projects.flatMap(({ name, programs: own = [] }) =>
      own.map((program) => rowOf(program, `of ${name}, ${HOLD_OUTS.testProjects}`)),
    ),
    ...programs.map((program) => rowOf(program, 'tuned on this program, so not held out')),
  ];
  return (
    rows.length > 0 && (
      <PlainTable
        numeric
        className="savings-table"
        headers={['Program', 'Text of the real link', 'Saved']}
        rows={rows}
      />
    )
  );
}

function RowHeading({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <>
      <strong>{title}</strong>
      <div className="muted small">{children}</div>
    </>
  );
}

function SavingsTable({
  card: { problem, profiled, splits, corpora, programs, testProjects = [] },
}: {
  card: ModelCard;
}): ReactNode {
  const total = costOf({ problem, profiled }).figures.find(({ key }) => key === 'total')?.title;
  const rows = [
    ...testProjects.flatMap(({ name, totals }) => savingsRow(name, HOLD_OUTS.testProjects, savingsOf(totals))),
    ...SPLITS.toReversed().flatMap((split) => savingsRow(SPLIT_TITLES[split], HOLD_OUTS[split], splits[split])),
    ...corpora.flatMap(({ name, savings }) =>
      savingsRow(`${name}, all splits`, 'training modules included, so not held out', savings),
    ),
  ];
  if (rows.length === 0 && programs) return null;
  if (rows.length === 0)
    return <p className="muted">The run has not measured this checkpoint. Export it, then evaluate it.</p>;
  const headers = ['Measured on', 'Modules', total, LINKED.title];
  return <PlainTable numeric className="savings-table" headers={headers} rows={rows} />;
}

/** No row without savings. */
function savingsRow(title: string, meaning: string, savings?: Savings): ReactNode[][] {
  if (!savings) return [];
  const gaps = describeGaps(savings);
  const heading = (
    <RowHeading title={title}>
      {meaning}
      {savings.unsampled > 0 && `; ${describeScope(savings)}`}
    </RowHeading>
  );
  const modules = (
    <>
      {formatCount(savings.modules)}
      {gaps && (
        <div className="bad small" title={gaps}>
          {formatCount(savings.failed + savings.leftOut)} failed
        </div>
      )}
    </>
  );
  return [[heading, modules, <Reward value={savings.objects} />, <Reward value={savings.linked} />]];
}

function Worst({ card: { problem, profiled, worst } }: { card: ModelCard }): ReactNode {
  if (!worst) return <span className="muted">Not measured</span>;
  if (worst.reward >= 0) return 'None: no measured module got worse';
  return (
    <>
      <Reward value={worst.reward} /> in <span className="mono">{worst.name}</span>
      <div className="muted">
        {formatChange(costOf({ problem, profiled }), worst.baseline, worst.policy)}; a{' '}
        {SPLIT_TITLES[worst.split].toLowerCase()} module of {worst.corpus}
      </div>
    </>
  );
}
