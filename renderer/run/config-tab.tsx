import type { ReactNode } from 'react';
import { SPLITS } from '../../shared/run-records';
import type { RunDetail, RunSummary } from '../../shared/run-summary';
import { Badge } from '../ui/badge';
import { Command } from '../ui/command';
import { Facts } from '../ui/facts';
import { formatCount } from '../ui/format';
import { Panel } from '../ui/panel';
import { configEntries } from './config-entries';

export function ConfigTab({
  run,
  detail: { config, setup, command },
}: {
  run: RunSummary;
  detail: RunDetail;
}): ReactNode {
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
            [
              'Compiler',
              setup ? (
                <>
                  clang {setup.compiler.version} <code className="muted">{setup.compiler.path}</code>
                </>
              ) : (
                '–'
              ),
            ],
            ['Modules', splits?.join(', ') ?? '–'],
            ...(run.notes ? [['Notes', <span className="run-notes">{run.notes}</span>] as const] : []),
          ]}
        />
      </Panel>
      <Panel title="Settings" flush>
        <table className="plain-table run-settings">
          <thead>
            <tr>
              <th>Setting</th>
              <th>Value</th>
              <th>Meaning</th>
            </tr>
          </thead>
          <tbody>
            {configEntries(config).map(({ key, title, help, text, changed }) => (
              <tr key={key}>
                <th scope="row">{title}</th>
                <td>
                  <code>{text || '–'}</code> {changed && <Badge tone="info">changed</Badge>}
                </td>
                <td className="muted small">{help}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Panel>
    </>
  );
}
