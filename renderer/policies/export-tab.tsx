import { PackageOpen, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CheckpointChoice, ExportPreview } from '../../shared/policy-listing';
import { costOf } from '../../shared/problems/registry';
import type { RunSummary } from '../../shared/run-summary';
import { useTask } from '../api';
import { navigate } from '../app/navigation';
import { isSearch } from '../experiment/catalogue';
import { useLiveCall } from '../runs/use-live-call';
import { NoPlan } from '../search/no-plan';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { EmptyState, Loading } from '../ui/empty-state';
import { SelectField } from '../ui/fields';
import { Form } from '../ui/form';
import { formatReward, plural } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { PathField } from '../ui/path-field';
import { ModelCardPanel, PlanCardPanel } from './model-card';
import { PlanRecipesPanel } from './plan-recipes-panel';
import { evaluationOf, usePolicies } from './policies-store';
import { RecipesPanel } from './recipes-panel';

const HEADINGS = {
  policy: {
    title: 'Export a checkpoint',
    help: 'Writes the TFLite model, its C++ form and the model card.',
  },
  plan: {
    title: 'Export the best plan',
    help: 'Writes small text files for a stock clang and linker, and a CMake include.',
  },
};

export function ExportTab({ run }: { run: RunSummary }): ReactNode {
  // Undefined follows the best checkpoint as the run goes on.
  const [step, setStep] = useState<number>();
  const { data, error, loading, isPlaceholderData, reload } = useLiveCall(
    'policies.preview',
    { runId: run.id, step },
    run,
  );
  // The last preview stays when the next fails, so that another checkpoint can be chosen.
  const [shown, setShown] = useState(data);
  if (data && data !== shown) setShown(data);

  const stale = !data || isPlaceholderData;
  if (shown)
    return <ExportForm runId={run.id} preview={shown} step={step} onStep={setStep} stale={stale} error={error} />;
  if (error) return <ErrorNotice error={error} onRetry={reload} />;
  if (loading) return <Loading />;
  if (isSearch(run.settings)) return <NoPlan run={run} />;
  return (
    <EmptyState icon={PackageOpen} title="No checkpoint yet">
      The first one is saved when the warm start ends.
    </EmptyState>
  );
}

interface ExportFormProps {
  runId: string;
  preview: ExportPreview;
  step: number | undefined;
  onStep: (step?: number) => void;
  /** The preview is still that of the step chosen before. */
  stale: boolean;
  error?: string;
}

function ExportForm({ runId, preview, step, onStep, stale, error }: ExportFormProps): ReactNode {
  const { checkpoints, bestStep, card, plan, clang, suggestedPath } = preview;
  const noun = plan ? 'plan' : 'policy';
  const [typedPath, setTypedPath] = useState<string>();
  const [exported, setExported] = useState<{ typed: string; step: number; path: string }>();
  const [inTheWay, setInTheWay] = useState<string>();
  const task = useTask('policies.export');
  // A preview that is made during an export finds the folder half written, and suggests another.
  const [used, setUsed] = useState<{ step: number; path: string }>();
  const shownPath = typedPath ?? (used?.step === card.run.step ? used.path : suggestedPath);
  const out = shownPath.trim();
  const done = exported?.typed === out && (plan || exported.step === card.run.step) ? exported : undefined;

  async function write(replace: boolean): Promise<void> {
    setInTheWay(undefined);
    if (stale || task.running) return;
    // A search keeps only its best plan, which may be a later one by now.
    const wanted = plan ? undefined : card.run.step;
    onStep(wanted);
    setUsed({ step: card.run.step, path: out });
    setExported(undefined);
    const policy = await task.start({ runId, step: wanted, out, replace });
    if (!policy) return;
    if ('inTheWay' in policy) return setInTheWay(policy.inTheWay);
    // The folder's last evaluation was of another policy.
    evaluationOf(policy.path).getState().reset();
    setExported({ typed: out, step: policy.card?.run.step ?? card.run.step, path: policy.path });
  }

  function openInPolicies(path: string): void {
    usePolicies.setState({ chosen: path });
    navigate({ screen: 'policies' });
  }

  const recipes = {
    folder: done?.path ?? out,
    clang,
    help: done ? undefined : `These commands work once the ${noun} is exported.`,
  };
  return (
    <div className="policy-columns">
      <div className="stack">
        <Panel {...HEADINGS[noun]}>
          <Form className="stack" onSubmit={() => write(false)}>
            {!plan && (
              <SelectField
                label="Checkpoint"
                value={String(step ?? bestStep)}
                onChange={(value) => onStep(Number(value))}
                options={checkpoints
                  .toReversed()
                  .map((choice) => ({ value: String(choice.step), label: describe(choice, preview) }))}
              />
            )}
            <PathField
              label={plan ? 'Plan folder' : 'Policy folder'}
              help="A new or empty folder, or an earlier export."
              value={shownPath}
              onChange={setTypedPath}
            />
            <div className="row">
              <Button type="submit" variant="primary" icon={Upload} disabled={out === ''}>
                Export {noun}
              </Button>
            </div>
          </Form>
          <ErrorNotice error={error ?? task.error} />
          {done && (
            <Notice
              tone="success"
              title={`Exported step ${done.step}`}
              actions={
                <Button size="small" onClick={() => openInPolicies(done.path)}>
                  Open in Policies
                </Button>
              }
            >
              {done.path}
              {done.step < card.run.step && (
                <div>The search has found a smaller plan since. Export again to get it.</div>
              )}
            </Notice>
          )}
        </Panel>
        {plan ? (
          <PlanRecipesPanel {...recipes} plan={plan} />
        ) : (
          <RecipesPanel {...recipes} problem={card.problem} unlimited={card.unlimited} tuned={card.profiled} />
        )}
      </div>
      {plan ? <PlanCardPanel card={card} /> : <ModelCardPanel card={card} />}
      {inTheWay && (
        <Dialog
          title={`Replace that ${noun}?`}
          description={`${inTheWay} Replacing it cannot be undone.`}
          onClose={() => setInTheWay(undefined)}
          footer={
            <>
              <Button onClick={() => setInTheWay(undefined)}>Keep it</Button>
              <Button variant="danger" onClick={() => void write(true)}>
                Replace
              </Button>
            </>
          }
        />
      )}
    </div>
  );
}

function describe({ step, validation, programs, failed }: CheckpointChoice, { bestStep, card }: ExportPreview): string {
  const measure = costOf(card).figures[0].suffix;
  const validated = validation === undefined ? '' : `: ${formatReward(validation)} ${measure} on validation`;
  const score =
    programs === undefined ? validated : `: ${formatReward(programs)} ${card.profiled ? measure : 'in the real link'}`;
  return `Step ${step}${step === bestStep ? ' (best)' : ''}${score}${failed ? `, ${plural(failed, 'module')} failed` : ''}`;
}
