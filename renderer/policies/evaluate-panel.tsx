import { FileDown, Gauge } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { CallInput } from '../../shared/api';
import type { TypedAgent } from '../../shared/calls/policies';
import { messageOf } from '../../shared/errors';
import { type FlagRules, flagRulesSchema } from '../../shared/flag-rules';
import type { ModelCard } from '../../shared/model-card';
import type { ProblemName } from '../../shared/problems/registry';
import { useCall } from '../api';
import { Link } from '../app/link';
import { FlagRulesFields } from '../corpus/flag-rules-fields';
import { formatRules, parseRules } from '../corpus/flag-rules-text';
import { useSelection } from '../corpus/selection-store';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/choices';
import { TextField } from '../ui/fields';
import { Form } from '../ui/form';
import { folderName, plural } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { PathField } from '../ui/path-field';
import { TaskProgress } from '../ui/progress';
import { EvaluationResult } from './evaluation-result';
import { evaluationOf, useEvaluationForms } from './policies-store';
import { TraceDialog } from './trace-dialog';
import { usePlannedBuild } from './use-planned-build';

type Subject = CallInput<'policies.evaluate'>;

const MOST_RECENT = 5;

/** The rules that the policy was trained under: those of the corpus of that name, or else of its first. */
function trainingRules(card: ModelCard | undefined, corpus: string): FlagRules {
  const trainedOn = card?.corpora.find(({ name }) => name === folderName(corpus.trim())) ?? card?.corpora.at(0);
  return trainedOn?.flagRules ?? flagRulesSchema.parse({});
}

const POLICY_HEADING = {
  title: 'Evaluate on a corpus',
  help: "Compiles each module with LLVM's heuristic and with the policy acting greedily.",
};
const AGENT_HEADING = {
  title: 'Evaluate your own agent',
  help: "Compiles each module with LLVM's heuristic, and with your program answering the decisions.",
};
const PLAN_HEADING = {
  title: 'Evaluate on a recorded build',
  help: 'Builds its programs plainly and with the plan, and says how much of the plan still applies.',
};

interface EvaluatePanelProps {
  /** A folder, or else an agent. */
  policy: string | TypedAgent;
  /** Fields that come first in the form. */
  children?: ReactNode;
  /** A plan has none. It takes a build whole, with no subset and no flag rules. */
  problem?: ProblemName;
  card?: ModelCard;
}

export function EvaluatePanel({ policy, problem, card, children }: EvaluatePanelProps): ReactNode {
  const isAgent = typeof policy !== 'string';
  const {
    input: last,
    data,
    error,
    running,
    progress,
    start,
    cancel,
  } = useStore(evaluationOf(isAgent ? undefined : policy));
  const choices = useSelection((state) => state.choices);
  const recent =
    useCall('corpus.recent', undefined)
      .data?.filter(({ present }) => present)
      .slice(0, MOST_RECENT) ?? [];
  const formKey = isAgent ? '' : policy;
  const [form, setForm] = useState(() =>
    last
      ? {
          corpus: last.corpus.path,
          clang: last.clang ?? '',
          onlySubset: last.corpus.subset !== undefined,
          rules: last.corpus.flagRules && formatRules(flagRulesSchema.parse(last.corpus.flagRules)),
        }
      : (useEvaluationForms.getState()[formKey] ?? { clang: '', onlySubset: false }),
  );
  useEffect(() => void useEvaluationForms.setState({ [formKey]: form }), [formKey, form]);
  const change = (part: Partial<typeof form>): void => setForm((before) => ({ ...before, ...part }));
  const { clang, onlySubset } = form;
  const [typingError, setTypingError] = useState<string>();
  const [traced, setTraced] = useState<Subject>();
  const planned = usePlannedBuild(card);
  const corpus = form.corpus ?? planned ?? choices.at(0)?.path ?? recent.at(0)?.root ?? '';
  const choice = problem && choices.find(({ path }) => path === corpus.trim());
  const rules = form.rules ?? formatRules(trainingRules(card, corpus));

  function withSubject(act: (subject: Subject) => unknown): void {
    const subset = onlySubset ? choice?.subset : undefined;
    try {
      act({
        policy,
        corpus: { path: corpus.trim(), subset, flagRules: parseRules(rules) },
        clang: clang.trim() || undefined,
      });
      setTypingError(undefined);
    } catch (cause) {
      setTypingError(messageOf(cause));
    }
  }

  return (
    <>
      <Panel {...(isAgent ? AGENT_HEADING : problem ? POLICY_HEADING : PLAN_HEADING)}>
        <Form className="stack" onSubmit={() => void (running || withSubject(start))}>
          {children}
          <div className="policy-columns">
            <PathField label="Corpus folder" value={corpus} onChange={(typed) => change({ corpus: typed })} />
            <TextField
              label="Compiler"
              placeholder="The default clang"
              mono
              value={clang}
              onChange={(typed) => change({ clang: typed })}
            />
          </div>
          {problem && (
            <>
              <h3>
                Flag rules{' '}
                {!isAgent && (
                  <span className="muted small">They begin as those that the policy was trained under.</span>
                )}
              </h3>
              <FlagRulesFields value={rules} onChange={(typed) => change({ rules: typed })} />
            </>
          )}
          {choice?.subset && (
            <Checkbox
              label={`Only the chosen subset (${plural(choice.subset.length, 'module')})`}
              checked={onlySubset}
              onChange={(checked) => change({ onlySubset: checked })}
            />
          )}
          <div className="row">
            <Button type="submit" variant="primary" icon={Gauge} disabled={corpus.trim() === ''}>
              Evaluate
            </Button>
            {problem && (
              <Button icon={FileDown} disabled={corpus.trim() === ''} onClick={() => withSubject(setTraced)}>
                Write a trace
              </Button>
            )}
            <span className="spacer" />
            <span className="muted small">
              {recent.length > 0 ? (
                'Recent corpora'
              ) : (
                <>
                  For a sample, or your own code, see the <Link to={{ screen: 'corpus' }}>Corpus screen</Link>.
                </>
              )}
            </span>
            {recent.map(({ root }) => (
              <Button key={root} size="small" title={root} onClick={() => change({ corpus: root })}>
                {folderName(root)}
              </Button>
            ))}
          </div>
        </Form>
        {running && <TaskProgress progress={progress} onCancel={cancel} />}
        <ErrorNotice error={typingError ?? error} />
      </Panel>
      {traced && <TraceDialog subject={traced} onClose={() => setTraced(undefined)} />}
      {last && data && (
        <EvaluationResult
          corpus={last.corpus.path}
          problem={typeof last.policy === 'string' ? problem : last.policy.problem}
          evaluation={data}
        />
      )}
    </>
  );
}
