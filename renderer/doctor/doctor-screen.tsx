import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DoctorReport } from '../../shared/calls/system';
import { queryClient, useCall, useTask } from '../api';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Radios } from '../ui/choices';
import { Command } from '../ui/command';
import { Loading } from '../ui/empty-state';
import { Facts } from '../ui/facts';
import { Form } from '../ui/form';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { PathField } from '../ui/path-field';
import { Screen } from '../ui/screen';
import './doctor.css';

const AUTOMATIC = 'automatic';

function Verdict({ report: { clang, problem, install } }: { report: DoctorReport }): ReactNode {
  if (!problem)
    return (
      <Notice tone="success" title="Ready to train">
        Whittle uses clang {clang?.version} at {clang?.path}.
      </Notice>
    );
  return (
    <>
      <Notice tone="warning" title="The toolchain is not ready">
        {problem}
      </Notice>
      {install && (
        <Panel title="Install" help="Run this in a terminal, then check again.">
          <Command text={install} label="install command" />
        </Panel>
      )}
    </>
  );
}

interface CompilerChoiceProps {
  report: DoctorReport;
  /** No path goes back to the newest usable clang. */
  onChoose: (path?: string) => void;
}

function CompilerChoice({ report: { candidates, chosen }, onChoose }: CompilerChoiceProps): ReactNode {
  const [typed, setTyped] = useState('');
  const options = [
    { value: AUTOMATIC, label: 'Automatic', description: 'The newest usable clang' },
    ...candidates
      .filter(({ problem }) => !problem)
      .map(({ path, version }) => ({
        value: path,
        label: `clang ${version}`,
        description: <span className="mono">{path}</span>,
      })),
  ];

  return (
    <Panel
      title="Compiler"
      help="A clang is usable when a test compile shows its advisor channel. New runs and corpora use your choice."
    >
      <div className="stack">
        <Radios
          cards
          label="Compiler"
          options={options}
          value={chosen ?? AUTOMATIC}
          onChange={(value) => onChoose(value === AUTOMATIC ? undefined : value)}
        />
        {candidates
          .filter(({ problem }) => problem)
          .map(({ path, version, problem }) => (
            <div key={path} className="muted">
              <span className="mono">{path}</span>
              {version && ` (${version})`} is not usable: {problem}.
            </div>
          ))}
        <Form className="doctor-other" onSubmit={() => onChoose(typed.trim())}>
          <PathField label="Another clang" kind="file" value={typed} onChange={setTyped} />
          <Button type="submit" disabled={!typed.trim()}>
            Use this clang
          </Button>
        </Form>
      </div>
    </Panel>
  );
}

function Tools({ tools }: Pick<DoctorReport, 'tools'>): ReactNode {
  const items = tools.map(({ name, purpose, path }): [string, ReactNode] => [
    name,
    <div className="doctor-tool">
      <span>{purpose}</span>
      {path ? <span className="mono">{path}</span> : <Badge tone="error">missing</Badge>}
    </div>,
  ]);
  return (
    <Panel title="Tools" help="Taken from the compiler’s own LLVM release where it has them.">
      <Facts items={items} />
    </Panel>
  );
}

export function DoctorScreen(): ReactNode {
  const { data: report, error, loading, reload } = useCall('system.doctor', undefined);
  const choice = useTask('system.chooseClang');
  const busy = loading || choice.running;

  function checkToolchain(): void {
    choice.reset();
    reload();
  }

  async function choose(path?: string): Promise<void> {
    const changed = await choice.start({ path });
    if (changed) queryClient.setQueryData(['system.doctor', undefined], changed);
  }

  return (
    <Screen
      title="Toolchain"
      subtitle="Whittle trains on a stock clang: nothing has to be built."
      actions={
        <Button icon={RefreshCw} busy={busy} onClick={checkToolchain}>
          Check again
        </Button>
      }
    >
      {!report && busy && <Loading />}
      {report && <Verdict report={report} />}
      <ErrorNotice error={choice.error ?? error} />
      {report && <CompilerChoice report={report} onChoose={(path) => void choose(path)} />}
      {report?.clang && <Tools tools={report.tools} />}
      {report && (
        <Panel title="This machine">
          <Facts
            items={[
              ['Cores', report.cores],
              ['Data folder', <code>{report.home}</code>],
            ]}
          />
        </Panel>
      )}
    </Screen>
  );
}
