import { ESLint } from 'eslint';
import { expect, it } from 'vitest';

const eslint = new ESLint();

it.each([
  ['electron/training/x.ts', '../compiler/subprocess', true],
  ['electron/compiler/x.ts', '../files', true],
  ['electron/workbench/x.ts', '../library/queue', true],
  ['electron/desktop/x.ts', 'electron', true],
  ['renderer/run/x.tsx', '../../shared/api', true],
  ['electron/compiler/x.ts', '../training/trainer', false],
  ['electron/library/x.ts', '../workbench/workbench', false],
  ['electron/workbench/x.ts', '../launcher/plan', false],
  ['electron/files.ts', './compiler/subprocess', false],
  ['electron/cli/x.ts', 'electron', false],
  ['renderer/run/x.tsx', '../../electron/files', false],
  ['shared/x.ts', 'node:fs', false],
  ['shared/x.ts', '../renderer/api', false],
])('%s may import %s: %s', async (filePath, specifier, isAllowed) => {
  const code = `import '${specifier}';\nexport * from '${specifier}';\nawait import('${specifier}');\n`;
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(isAllowed ? [] : Array(3).fill('whittle/import-direction'));
});

it.each([
  ['electron/learners/x.ts', "show('cost_estimate');", false],
  ['electron/learners/x.ts', 'show(`${1} use_def_density`);', false],
  ['renderer/run/x.tsx', "show('eviction');", false],
  ['renderer/run/x.tsx', 'show(<p>Only for inlining</p>);', false],
  ['renderer/run/x.tsx', 'show(PROBLEM_INFO.priority);', false],
  ['electron/training/x.ts', "import '../problems/regalloc/spill-cost';", false],
  ['electron/training/x.ts', "import '../problems/registry';", true],
  ['electron/rollouts/x.ts', 'show(job.priority);', true],
  ['electron/problems/inlining/x.ts', "show('inlining', 'cost_estimate');", true],
])('%s may say %s: %s', async (filePath, code, isAllowed) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(isAllowed ? [] : ['whittle/problem-names']);
});
