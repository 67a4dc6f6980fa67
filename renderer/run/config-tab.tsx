import type { ReactNode } from 'react';
import { SPLITS } from '../../shared/run-records';
import type { RunDetail, RunSummary } from '../../shared/run-summary';
import { isSearch } from '../experiment/catalogue';
import { Badge } from '../ui/badge';
import { Command } from '../ui/command';
import { Facts } from '../ui/facts';
import { formatCount } from '../ui/format';
import { Panel } from '../ui/panel';
import { PlainTable } from '../ui/plain-table';
import { configEntries } from './config-entries';

export function ConfigTab({ run, detail }: { run: RunSummary; detail: RunDetail }): ReactNode {
  const { config, setup, command } = detail;
  const compiler = setup && (
    <>
      clang {setup.compiler.version} <code className="muted">{setup.compiler.path}</code>
    </>
  );
  const settings = configEntries(config).map(({ title, help, text, changed }) => [
    title,
    <>
      <code>{text || '–'}</code> {changed && <Badge tone="info">changed</Badge>}
    </>,
    <div className="muted small">{help}</div>,
  ]);
  const splits =
    setup &&
    SPLITS.map((split) => `${formatCount(setup.modules.filter((module) => module.split === split).length)} ${split}`);
  return (
    <>
      <Panel title="Reproduce this run">
        <Command label="reproducing command" text={command} />
        <Facts
          items={[
            ['Folder', <code>{run.root}</code>],
            ['Created', new Date(run.status.createdAt).toLocaleString()],
            ['Whittle', setup?.whittle ?? '–'],
            ['Compiler', compiler ?? '–'],
            ['Modules', (isSearch(config) ? setup?.modules.length : splits?.join(', ')) ?? '–'],
            ...(run.notes ? [['Notes', <span className="run-notes">{run.notes}</span>] as const] : []),
          ]}
        />
      </Panel>
      <Panel title="Settings" flush>
        <PlainTable className="run-settings" headers={['Setting', 'Value', 'Meaning']} rows={settings} />
      </Panel>
    </>
  );
}
