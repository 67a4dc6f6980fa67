import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { importDirection } from './build/import-direction.js';
import { problemNames } from './build/problem-names.js';

const source = ['electron/**/*.ts', 'renderer/**/*.{ts,tsx}', 'shared/**/*.ts'];
const wrapper = 'electron/compiler/subprocess.ts';
const onlyThroughWrapper = (...names) => ({
  'no-restricted-imports': ['error', ...names.map((name) => ({ name, message: `Start programs through ${wrapper}.` }))],
});

export default [
  { ignores: ['dist', 'release', 'test-results'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: source,
    plugins: { whittle: { rules: { 'import-direction': importDirection, 'problem-names': problemNames } } },
    rules: {
      'whittle/import-direction': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['electron/**/*.ts'], rules: onlyThroughWrapper('node:child_process', 'child_process', 'execa') },
  { files: [wrapper], rules: onlyThroughWrapper('node:child_process', 'child_process') },
  { files: source, ignores: ['*/problems/**'], rules: { 'whittle/problem-names': 'error' } },
  {
    files: ['renderer/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
];
