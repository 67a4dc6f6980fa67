import { ArrowRight, Play, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { DEFAULT_MINUTES } from '../../shared/run-config';
import { useTask } from '../api';
import { addChoice, useSelection } from '../corpus/selection-store';
import { freeName } from '../experiment/run-name';
import { useRuns } from '../runs/run-listing';
import { BLANK_SEARCH } from '../search/search-draft';
import { RECORDED_SAMPLE, useSearchStart } from '../search/start-search';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';
import { TaskProgress } from '../ui/progress';
import { Link } from './link';
import { navigate, type Route } from './navigation';

interface Way {
  to: Route;
  title: string;
  text: string;
}

const WAYS_TO_SEARCH: Way[] = [
  { to: { screen: 'record' }, title: 'Record your build', text: 'Build once with CMake, Meson, Make or a script.' },
  { to: { screen: 'search' }, title: 'Open a recorded build', text: 'Choose its programs, and how long to search.' },
];

const WAYS_TO_TRAIN: Way[] = [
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

function Ways({ ways }: { ways: Way[] }): ReactNode {
  return (
    <div className="columns">
      {ways.map(({ to, title, text }) => (
        <Link key={title} to={to} className="panel home-way">
          <strong>
            {title}
            <ArrowRight />
          </strong>
          <span className="muted small">{text}</span>
        </Link>
      ))}
    </div>
  );
}

function SearchCard(): ReactNode {
  const { start, running, progress, cancel, error } = useSearchStart();
  const taken = useRuns().map(({ name }) => name);
  const search = (): void => void start({ ...BLANK_SEARCH, name: freeName([RECORDED_SAMPLE], 'search', taken) });
  return (
    <section className="panel home-sample" aria-label="The sample">
      <div className="row">
        <div className="grow">
          <h2>Start with Keys</h2>
          <p className="muted">
            Your clang builds this C++ program at <code>-Oz</code>. A search then shrinks the executable for{' '}
            {DEFAULT_MINUTES} minutes; stop it whenever you like.
          </p>
        </div>
        <Button variant="primary" size="large" icon={Search} busy={running} autoFocus onClick={search}>
          Search the sample
        </Button>
      </div>
      {running && <TaskProgress progress={progress} onCancel={cancel} />}
      <ErrorNotice error={error} />
    </section>
  );
}

function Training(): ReactNode {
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
    <section className="stack home-training" aria-label="Training">
      <div className="row">
        <div className="grow">
          <h2>Or train a network</h2>
          <p className="muted">It learns a policy that also serves code it has not seen. The sample is LevelDB.</p>
        </div>
        <Button icon={Play} busy={sample.running || launch.running} onClick={() => void train()}>
          Train on the sample
        </Button>
      </div>
      {sample.running && <TaskProgress progress={sample.progress} onCancel={sample.cancel} />}
      <ErrorNotice error={sample.error ?? launch.error} />
      <Ways ways={WAYS_TO_TRAIN} />
    </section>
  );
}

export function HomeScreen(): ReactNode {
  return (
    <div className="home">
      <div className="stack">
        <h1>Shrink the executable that you ship</h1>
        <p className="home-intro muted">
          Whittle searches LLVM's decisions for your program, on the clang you already have. Every size is that of a
          real link, and the result builds without Whittle.
        </p>
        <SearchCard />
        <Ways ways={WAYS_TO_SEARCH} />
        <Training />
      </div>
    </div>
  );
}
