import { Gauge } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import type { ProblemName } from '../../shared/problems';
import { useCall } from '../api';
import { Link } from '../app/link';
import { useSelection } from '../corpus/selection-store';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/choices';
import { TextField } from '../ui/fields';
import { plural } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { PathField } from '../ui/path-field';
import { TaskProgress } from '../ui/progress';
import { EvaluationResult } from './evaluation-result';
import { evaluate, usePolicies } from './policies-store';

const MOST_RECENT = 5;

export function EvaluatePanel({ policy, problem }: { policy: string; problem: ProblemName }): ReactNode {
  const last = usePolicies((state) => state.evaluations[policy]);
  const choices = useSelection((state) => state.choices);
  const recent = useCall('corpus.recent', undefined).data?.filter(({ present }) => present).slice(0, MOST_RECENT) ?? [];
  const [typedCorpus, setTypedCorpus] = useState(last?.request.corpus.path);
  const [clang, setClang] = useState(last?.request.clang ?? '');
  const [onlySubset, setOnlySubset] = useState(last?.request.corpus.subset !== undefined);
  const corpus = typedCorpus ?? choices.at(0)?.path ?? recent.at(0)?.root ?? '';
  const choice = choices.find(({ path }) => path === corpus.trim());

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (last?.cancel) return;
    const subset = onlySubset ? choice?.subset : undefined;
    void evaluate({ policy, corpus: { path: corpus.trim(), subset, flagRules: choice?.flagRules }, clang: clang.trim() || undefined });
  }

  return (
    <>
      <Panel title="Evaluate on a corpus" help="Compiles each module with LLVM's heuristic and with the policy acting greedily.">
        <form className="stack" onSubmit={submit}>
          <div className="policy-columns">
            <PathField label="Corpus folder" value={corpus} onChange={setTypedCorpus} />
            <TextField label="Compiler" placeholder="The default clang" mono value={clang} onChange={setClang} />
          </div>
          {choice?.subset && (
            <Checkbox label={`Only the chosen subset (${plural(choice.subset.length, 'module')})`} checked={onlySubset} onChange={setOnlySubset} />
          )}
          <div className="row">
            <Button type="submit" variant="primary" icon={Gauge} disabled={corpus.trim() === ''}>Evaluate</Button>
            <span className="spacer" />
            <span className="muted small">
              {recent.length > 0 ? 'Recent corpora' : <>For a sample, or your own code, see the <Link to={{ screen: 'corpus' }}>Corpus screen</Link>.</>}
            </span>
            {recent.map(({ root }) => (
              <Button key={root} size="small" title={root} onClick={() => setTypedCorpus(root)}>{root.split('/').at(-1)}</Button>
            ))}
          </div>
        </form>
        {last?.cancel && <TaskProgress progress={last.progress} onCancel={last.cancel} />}
        <ErrorNotice error={last?.error} />
      </Panel>
      {last?.result && <EvaluationResult corpus={last.request.corpus.path} problem={problem} evaluation={last.result} />}
    </>
  );
}
