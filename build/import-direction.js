// The ESLint rule that keeps imports pointing down the layers.
import { isBuiltin } from 'node:module';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');

/** The parts of electron/, top first. The files that lie directly in it are open to all. */
const LAYERS = [
  'desktop',
  'cli',
  'server',
  'launcher',
  'thread',
  'workbench',
  'library',
  'inspection',
  'export',
  'training',
  'evaluation',
  'problems',
  'learners',
  'rollouts',
  'policy',
  'corpus',
  'compiler',
];

function placeOf(file) {
  const [side, part = ''] = path.relative(root, file).split(path.sep);
  const depth = LAYERS.indexOf(part);
  return { side, part, depth: depth < 0 ? LAYERS.length : depth };
}

function objection(file, specifier) {
  const from = placeOf(file);
  if (specifier === 'electron')
    return from.part === 'desktop' ? undefined : 'Only electron/desktop may import Electron.';
  if (isBuiltin(specifier))
    return from.side === 'electron' ? undefined : `${from.side}/ runs in a browser, which lacks ${specifier}.`;
  if (!specifier.startsWith('.')) return undefined;

  const to = placeOf(path.resolve(path.dirname(file), specifier));
  if (to.side === 'shared' || to.side === 'package.json') return undefined;
  if (to.side !== from.side) return `${from.side}/ may not import ${to.side}/.`;
  if (from.side === 'electron' && to.depth < from.depth)
    return `${from.part} may not import ${to.part}, which lies above it.`;
  return undefined;
}

export const importDirection = {
  meta: { type: 'problem', schema: [] },
  create: (context) => ({
    'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': ({ source }) => {
      const message = typeof source?.value === 'string' && objection(context.filename, source.value);
      if (message) context.report({ node: source, message });
    },
  }),
};
