import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import { DEFAULT_PROBLEM } from '../../shared/problems/registry';
import type { CorpusChoice } from '../../shared/run-config';
import { navigate } from '../app/navigation';
import { Button } from '../ui/button';
import { evaluationOf, usePolicies } from './policies-store';

const POLICY = `builtin:${DEFAULT_PROBLEM}`;

/** Evaluates the pretrained policy on a corpus, and shows the result. */
export function TryButton({ corpus }: { corpus: CorpusChoice }): ReactNode {
  function start(): void {
    void evaluationOf(POLICY).getState().start({ policy: POLICY, corpus });
    usePolicies.setState({ chosen: POLICY });
    navigate({ screen: 'policies' });
  }
  return (
    <Button icon={Gauge} title={`Compiles this corpus with ${POLICY}, which needs no training`} onClick={start}>
      Try the built-in policy
    </Button>
  );
}
