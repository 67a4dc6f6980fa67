// The ESLint rule that keeps each problem's name, and the names of LLVM's features, inside the problems' folders.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const read = (file) => readFileSync(path.join(root, file), 'utf8');

const PROBLEMS = /PROBLEM_INFO = \{([^}]*)\}/.exec(read('shared/problems/registry.ts'))[1].match(/\w+/g);
const REGALLOC_FEATURES = `is_free nr_urgent nr_broken_hints is_hint is_local nr_rematerializable nr_defs_and_uses
  weighed_reads_by_max weighed_writes_by_max weighed_read_writes_by_max
  weighed_indvars_by_max hint_weights_by_max start_bb_freq_by_max end_bb_freq_by_max
  hottest_bb_freq_by_max liverange_size use_def_density max_stage min_stage li_size`.split(/\s+/);
/** A policy lists all that clang sends. Names of one word, such as `mask`, are too common to be told apart. */
const FEATURES = JSON.parse(read('test/fixtures/policies/v2-inlining/policy.json'))
  .features.map(({ name }) => name)
  .concat(REGALLOC_FEATURES)
  .filter((name) => name.includes('_'));
const FOLDERS = readdirSync(path.join(root, 'electron/problems'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

const NAME = new RegExp(`\\b(${[...PROBLEMS, ...FEATURES].join('|')})\\b|problems/(${FOLDERS.join('|')})\\b`);
const REGISTRIES = ['problems', 'PROBLEM_INFO'];

export const problemNames = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const check = (node, text) => {
      const [name] = NAME.exec(text) ?? [];
      if (name) context.report({ node, message: `"${name}" belongs in a problem's folder. Ask the registry.` });
    };
    return {
      Literal: (node) => typeof node.value === 'string' && check(node, node.value),
      JSXText: (node) => check(node, node.value),
      TemplateElement: (node) => check(node, node.value.raw),
      MemberExpression: (node) =>
        !node.computed && REGISTRIES.includes(node.object.name) && check(node, node.property.name),
    };
  },
};
