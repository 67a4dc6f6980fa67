import { ArrowRight, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { DEFAULT_MINUTES } from '../../shared/run-config';
import { useTask } from '../api';
import { addChoice, useSelection } from '../corpus/selection-store';
import { useRuns } from '../runs/run-listing';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';
import { TaskProgress } from '../ui/progress';
import { Link } from './link';
import { navigate, type Route } from './navigation';

const WAYS: { to: Route; title: string; text: string }[] = [
  {
    to: { screen: 'import' },
    title: 'Bring your own code',
    text: 'Make a corpus from compile_commands.json, objects or bitcode.',
  },
  {
    to: { screen: 'corpus' },
    title: 'Pick modules',
    text: 'Open a sample or an ml-compiler-opt corpus, and choose a subset.',
  },
  {
    to: { screen: 'experiment' },
    title: 'Set up an experiment',
    text: 'Choose the learner and its settings, or sweep over them.',
  },
];

function SampleCard(): ReactNode {
  const sample = useTask('corpus.sample');
  const launch = useTask('runs.launch');
  const count = useRuns().length;

  async function train(): Promise<void> {
    const corpus = await sample.start({ name: 'leveldb' });
    if (!corpus) return;
    const choice = { path: corpus.root };
    if (useSelection.getState().choices.length === 0) {
      addChoice(choice, corpus.modules);
      useSelection.setState({ stage: 'launched' });
    }
    const runId = await launch.start({
      name: count > 0 ? `LevelDB ${count + 1}` : 'LevelDB',
      config: { corpora: [choice] },
    });
    if (runId) navigate({ screen: 'run', runId });
  }

  return (
    <section className="panel home-sample" aria-label="The sample">
      <div className="row">
        <div className="grow">
          <h2>Start with LevelDB</h2>
          <p className="muted">
            Your clang compiles its sources at <code>-Oz</code>. A policy then learns for {DEFAULT_MINUTES} minutes to
            make them smaller; stop it whenever you like.
          </p>
        </div>
        <Button
          variant="primary"
          size="large"
          icon={Play}
          busy={sample.running || launch.running}
          autoFocus
          onClick={() => void train()}
        >
          Train on the sample
        </Button>
      </div>
      {sample.running && <TaskProgress progress={sample.progress} onCancel={sample.cancel} />}
      <ErrorNotice error={sample.error ?? launch.error} />
    </section>
  );
}

export function HomeScreen(): ReactNode {
  return (
    <div className="home">
      <div className="stack">
        <h1>Teach LLVM to make your code smaller</h1>
        <p className="home-intro muted">
          Whittle trains a policy for the inliner on the clang you already have. Every reward is the size of a real
          compile, against LLVM's own heuristic.
        </p>
        <SampleCard />
        <div className="columns">
          {WAYS.map(({ to, title, text }) => (
            <Link key={title} to={to} className="panel home-way">
              <strong>
                {title}
                <ArrowRight />
              </strong>
              <span className="muted small">{text}</span>
            </Link>
          ))}
        </div>
      </div>
    </div>
  );
}
