import { type ReactNode, useState } from 'react';
import type { ListedPolicy } from '../../shared/policy-listing';
import { policyRecipes, type RecipeName } from '../../shared/policy-recipes';
import { PROBLEM_INFO, type ProblemName } from '../../shared/problems/registry';
import { useCall } from '../api';
import { Checkbox, Radios } from '../ui/choices';
import { CodeBlock } from '../ui/command';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';

const WAYS: Record<RecipeName, { label: string; launcher: boolean; text: string }> = {
  cmake: {
    label: 'CMake',
    launcher: true,
    text: 'The launcher makes a stock clang ask the policy. Configure a new build folder with it.',
  },
  make: {
    label: 'Make',
    launcher: true,
    text: 'The launcher stands in for the compiler. Clean before its first build, so that every file is rebuilt.',
  },
  direct: {
    label: 'One file',
    launcher: true,
    text: 'Put the launcher before any clang command. Links and preprocessing pass through.',
  },
  embedded: {
    label: 'Built into LLVM',
    launcher: false,
    text: 'The exported C++ header and source replace the output of TensorFlow’s compiler. LLVM’s CMake still wants TensorFlow’s folder.',
  },
  tflite: {
    label: 'TFLite',
    launcher: false,
    text: 'A clang built with TFLite loads the folder by itself. Packaged clangs are not built so.',
  },
};
const OPTIONS = Object.entries(WAYS).map(([value, { label }]) => ({ value: value as RecipeName, label }));
const GUARD_HELP =
  'Also compiles the plain way, and keeps that output wherever the policy’s is worse. That takes more compiles. ' +
  'It cannot judge LTO builds or a policy trained for a reward command, and compiles those plainly.';

interface RecipesPanelProps {
  folder: string;
  problem: ProblemName;
  /** The compiler to name in the commands, in place of the default one. */
  clang?: string;
  help?: string;
  foreign?: ListedPolicy['foreign'];
  /** False for a policy that only the launcher can use as it lies. */
  hasFiles?: boolean;
  unlimited?: boolean;
  /** Its choices by function, and their profile, go only through the launcher. */
  tuned?: boolean;
}

export function RecipesPanel({
  folder,
  problem,
  clang,
  help,
  foreign,
  hasFiles = true,
  unlimited,
  tuned,
}: RecipesPanelProps): ReactNode {
  const [way, setWay] = useState<RecipeName>('cmake');
  const [guarded, setGuarded] = useState(true);
  const setup = useCall('policies.launcherSetup', { clang });
  const { label, launcher, text } = WAYS[way];
  // Another tool's model has no C++ form, and a clang built with TFLite cannot choose within a combined one.
  const options = OPTIONS.filter(
    ({ value }) => WAYS[value].launcher || (foreign ? value === 'tflite' && !foreign.selector : !tuned),
  );
  return (
    <Panel title="Use the policy" help={help}>
      <div className="row">
        <Radios label="Way to use the policy" options={options} value={way} onChange={setWay} />
      </div>
      <p className="muted">{text}</p>
      <ErrorNotice error={setup.error} />
      {!launcher && !hasFiles ? (
        <Notice>Export the policy first, and take these commands from the export.</Notice>
      ) : way === 'embedded' && !PROBLEM_INFO[problem].otherModel ? (
        <Notice tone="warning">
          LLVM 22’s CMake has no way to build in a {problem} model. Use the launcher or TFLite.
        </Notice>
      ) : (
        setup.data && (
          <CodeBlock
            label={`${label} commands`}
            text={policyRecipes(folder, problem, setup.data, { guarded, unlimited })[way]}
          />
        )
      )}
      {launcher && <Checkbox label="Never worse" checked={guarded} onChange={setGuarded} help={GUARD_HELP} />}
    </Panel>
  );
}
