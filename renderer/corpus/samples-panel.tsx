import type { ReactNode } from 'react';
import type { SampleInfo } from '../../shared/calls/corpus';
import { useCall } from '../api';
import { Badge } from '../ui/badge';
import { Disclosure } from '../ui/disclosure';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { useOpening } from './corpus-store';

const SPLIT_TITLES = { train: 'Training', validation: 'Validation', test: 'Test' };

export function SamplesPanel(): ReactNode {
  const { data: samples = [], error } = useCall('corpus.samples', undefined);
  const { running, start } = useOpening();
  const projects = samples.filter(({ project }) => project);
  return (
    <Panel title="Samples" help="Real code, compiled at -Oz by your own clang.">
      <ErrorNotice error={error} />
      <div className="sample-cards">
        {samples
          .filter(({ featured }) => featured)
          .map(({ name, title, summary, built }) => (
            <button key={name} type="button" disabled={running} onClick={() => void start({ name })}>
              <span className="row">
                <strong>{title}</strong>
                {built && <Badge tone="success">Ready</Badge>}
              </span>
              <span className="muted small">{summary}</span>
            </button>
          ))}
      </div>
      <Disclosure summary={`The suite: ${projects.length} real projects, each recorded with its link`}>
        <p className="muted small">
          A click downloads and builds one. Training, Validation and Test give its part in the pretrained policy.
        </p>
        <ul className="pick-list suite-list">
          {projects.map((sample) => (
            <ProjectItem key={sample.name} {...sample} />
          ))}
        </ul>
      </Disclosure>
    </Panel>
  );
}

function ProjectItem({ name, title, built, project }: SampleInfo): ReactNode {
  const { running, start } = useOpening();
  const { version, style, language, target, licence, split } = project!;
  return (
    <li>
      <button type="button" disabled={running} onClick={() => void start({ name })}>
        <strong>{title}</strong>
        <span className="muted truncate spacer" title={`${version}, ${licence}`}>
          {style}
        </span>
        {built && <Badge tone="success">Ready</Badge>}
        <span className="muted small">{[target, language, SPLIT_TITLES[split]].filter(Boolean).join(' · ')}</span>
      </button>
    </li>
  );
}
