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
