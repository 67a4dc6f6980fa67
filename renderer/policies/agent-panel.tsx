import type { ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { TypedAgent } from '../../shared/calls/policies';
import { DEFAULT_PROBLEM, PROBLEMS } from '../../shared/problems/registry';
import { overAReload } from '../app/kept-storage';
import { fieldsOf, SelectField, TextField } from '../ui/fields';
import { PathField } from '../ui/path-field';
import { EvaluatePanel } from './evaluate-panel';

export const useAgent = create(
  persist<TypedAgent & { isOpen: boolean }>(
    () => ({
      isOpen: false,
      line: '',
      directory: '',
      problem: DEFAULT_PROBLEM,
    }),
    overAReload('whittle-agent'),
  ),
);

export function AgentPanel(): ReactNode {
  const typed = useAgent();
  const { line, directory, problem } = typed;
  const field = fieldsOf(typed, useAgent.setState);
  return (
    <EvaluatePanel policy={{ line, directory: directory.trim() || '~', problem }} problem={problem}>
      <TextField
        mono
        label="Policy command"
        placeholder="python3 agent.py"
        help="It reads a line of JSON for each decision, and prints its answer. No shell runs it."
        {...field('line')}
      />
      <div className="policy-columns">
        <PathField label="Run it in" placeholder="Your home folder" {...field('directory')} />
        <SelectField label="Problem" options={PROBLEMS} {...field('problem')} />
      </div>
    </EvaluatePanel>
  );
}
