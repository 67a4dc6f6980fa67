import { type ReactNode, useState } from 'react';
import type { PlanOutline } from '../../shared/policy-listing';
import { type PlanRecipeName, planRecipes } from '../../shared/policy-recipes';
import { useCall } from '../api';
import { Radios } from '../ui/choices';
import { CodeBlock } from '../ui/command';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';

const WAYS: Record<PlanRecipeName, { label: string; text: string }> = {
  include: {
    label: 'CMake include',
    text: 'The build needs no Whittle. The include gives each source and each link its part of the plan.',
  },
  flags: {
    label: 'Stock flags',
    text: 'The build needs no Whittle. Give each compile its own file under modules/, as here, and each link its file under programs/.',
  },
  launcher: {
    label: 'Launcher',
    text: 'For any build system: the launcher stands in for the compiler, and must run the links too. Clean first.',
  },
};
const OPTIONS = Object.entries(WAYS).map(([value, { label }]) => ({ value: value as PlanRecipeName, label }));

interface PlanRecipesPanelProps {
  folder: string;
  plan: PlanOutline;
  /** The compiler to name in the commands, in place of the default one. */
  clang?: string;
  help?: string;
}

export function PlanRecipesPanel({ folder, plan, clang, help }: PlanRecipesPanelProps): ReactNode {
  const [way, setWay] = useState<PlanRecipeName>('include');
  const setup = useCall('policies.launcherSetup', { clang });
  const { label, text } = WAYS[way];
  return (
    <Panel title="Use the plan" help={help}>
      <div className="row">
        <Radios label="Way to use the plan" options={OPTIONS} value={way} onChange={setWay} />
      </div>
      <p className="muted">{text}</p>
      <ErrorNotice error={setup.error} />
      {setup.data && <CodeBlock label={`${label} commands`} text={planRecipes(folder, plan, setup.data)[way]} />}
      <p className="muted small">Build with the flags, the LTO mode and the linker that were recorded.</p>
    </Panel>
  );
}
