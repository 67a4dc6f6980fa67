import { Database, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OptLevel, SampleName } from '../../shared/corpus';
import { countRules } from '../../shared/flag-rules';
import type { Workload } from '../../shared/run-summary';
import { useCall } from '../api';
import { navigate } from '../app/navigation';
import { addRecent, removeChoice, useSelection } from '../corpus/selection-store';
import { SearchButton } from '../search/search-button';
import { Button, IconButton } from '../ui/button';
import { folderName, formatBytes, formatCount, plural } from '../ui/format';
import { Menu } from '../ui/menu';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import type { SplitCounts } from './estimate';

interface CorporaPanelProps {
  /** The level that a sample is built at. */
  optLevel: OptLevel;
  /** By corpus, once they have been read. */
  workloads?: Workload[];
  error?: string;
  split?: SplitCounts;
  /** Builds a sample and chooses it. */
  onSample: (name: SampleName) => void;
}

export function CorporaPanel({ optLevel, workloads, error, split, onSample }: CorporaPanelProps): ReactNode {
  const choices = useSelection((selection) => selection.choices);
  const samples = useCall('corpus.samples', undefined).data ?? [];
  const recent = useCall('corpus.recent', undefined).data ?? [];
  const recorded = choices.find((_, index) => workloads?.[index]?.hasPrograms);
  const items = [
    ...samples
      .filter(({ featured }) => featured)
      .map(({ name, title }) => ({
        label: `${title} sample${optLevel === 'Oz' ? '' : ` at -${optLevel}`}`,
        onSelect: () => onSample(name),
      })),
    ...recent
      .filter(({ root, present }) => present && !choices.some(({ path }) => path === root))
      .map((corpus) => ({ label: corpus.root, onSelect: () => addRecent(corpus, corpus.flagRules) })),
  ];
  const actions = (
    <>
      <Menu
        label="Add a corpus"
        items={items}
        trigger={
          <Button size="small" icon={Plus}>
            Add a corpus
          </Button>
        }
      />
      <Button size="small" icon={Database} onClick={() => navigate({ screen: 'corpus' })}>
        Open a corpus or pick a subset
      </Button>
    </>
  );
  const help =
    split &&
    `About ${formatCount(split.train)} modules to train on` +
      (split.byPrograms
        ? ` and ${formatCount(split.validation)} to validate. The real links choose the best checkpoint, so none is kept for a test.`
        : `, ${formatCount(split.validation)} to choose the best checkpoint and ${formatCount(split.test)} to test it.`);
  return (
    <Panel title="Corpora" help={help} actions={actions}>
      <ul className="experiment-corpora">
        {choices.length === 0 && (
          <li>
            <strong>LevelDB sample</strong>
            <span className="muted">Used when no corpus is chosen. Your clang builds it when you train.</span>
          </li>
        )}
        {choices.map(({ path, flagRules }, index) => (
          <li key={path}>
            <strong>{folderName(path)}</strong>
            <span className="muted mono truncate spacer" title={path}>
              {path}
            </span>
            <span className="muted">
              {describe(workloads?.[index])}
              {countRules(flagRules) > 0 && ' · flag rules'}
            </span>
            <IconButton label={`Remove ${folderName(path)}`} icon={X} size="small" onClick={() => removeChoice(path)} />
          </li>
        ))}
      </ul>
      {recorded && (
        <Notice actions={<SearchButton corpus={recorded.path} variant="default" size="small" />}>
          {folderName(recorded.path)} is a recorded build. To make its own programs as small as can be, search it in
          place of training a network.
        </Notice>
      )}
      <ErrorNotice error={error} />
    </Panel>
  );
}

function describe(workload: Workload | undefined): string {
  if (!workload) return '';
  const { modules, outside, bitcodeBytes } = workload;
  const count =
    outside > 0 ? `${formatCount(modules)} of ${plural(modules + outside, 'module')}` : plural(modules, 'module');
  return `${count} · ${formatBytes(bitcodeBytes)} of bitcode`;
}
