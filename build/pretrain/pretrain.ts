// `npm run pretrain -- --work FOLDER` makes builtin:inlining again from the suite. What is in the folder already is not done twice.
// With --validate it stops at the validation projects and writes nothing, which is how to try a change to the recipe.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { findCompiler } from '../../electron/compiler/toolchain';
import { loadPrograms } from '../../electron/corpus/program';
import { buildProject } from '../../electron/corpus/samples/build-suite';
import { type Project, SUITE } from '../../electron/corpus/samples/suite';
import { sourceOf } from '../../electron/corpus/source-identity';
import { CARD_FILE } from '../../electron/export/model-card';
import { writeJson } from '../../electron/files';
import { savePolicy } from '../../electron/policy/policy-file';
import { readEntry, writeEntry } from '../../electron/rollouts/cache';
import { writeAncestry } from '../../electron/training/folder/ancestry';
import type { ModelCard } from '../../shared/model-card';
import { sum } from '../../shared/statistics';
import { type Distillation, Distiller } from './distil';
import { labelProject, type ProjectLabels } from './label';
import { measureProject } from './measure';

const OUT = 'electron/problems/inlining/pretrained/inlining';
/** Chosen by cross-validation over the training projects, and then by the validation projects' links. */
const DISTILLATION: Distillation = {
  members: 4,
  rounds: 1,
  caution: 1,
  agreement: 0.5,
  blur: 0.4,
  updates: 1500,
  weightDecay: 1,
};

const { values } = parseArgs({ options: { work: { type: 'string' }, validate: { type: 'boolean' } } });
if (!values.work) throw new Error('Name a folder for the corpora and the searches with --work.');
const work = path.resolve(values.work);
const compiler = await findCompiler();
const context = { signal: new AbortController().signal, report() {} };
const corpusOf = (project: Project): Promise<string> =>
  buildProject(project, { out: path.join(work, 'suite'), compiler }, context);
const within = (...splits: string[]): Project[] => SUITE.filter(({ split }) => splits.includes(split));

const labels: ProjectLabels[] = [];
for (const project of within('train')) {
  console.error(`Labelling ${project.name}`);
  const file = path.join(work, 'labels', project.name);
  let own = readEntry<ProjectLabels>(file);
  if (!own) {
    own = await labelProject(await corpusOf(project), path.join(work, 'searches', project.name));
    writeEntry(file, own);
  }
  labels.push(own);
}

console.error('Distilling');
const distiller = new Distiller(labels, DISTILLATION);
const policy = distiller.student(distiller.members());

const projects: NonNullable<ModelCard['projects']> = [];
const sources = { train: [] as string[], validation: [] as string[], test: [] as string[] };
for (const project of within('train', 'validation', ...(values.validate ? [] : ['test']))) {
  const { name, version, licence, language, split } = project;
  const corpus = await corpusOf(project);
  const [{ compiles }] = await loadPrograms(corpus);
  sources[split].push(...Object.values(compiles).map(sourceOf));
  const sizes = split === 'train' ? undefined : await measureProject(corpus, policy);
  if (sizes) console.log(name, split, JSON.stringify(sizes));
  projects.push({ name, version, licence, language, split, ...sizes });
}

if (!values.validate) {
  const card: ModelCard = {
    version: 1,
    problem: policy.problem,
    run: { name: 'builtin:inlining', learner: 'distillation', seed: 0, step: 0 },
    compiler: { version: compiler.version, identity: compiler.identity },
    features: policy.features.map(({ name }) => name),
    layers: policy.network.sizes,
    unlimited: policy.unlimited,
    corpora: [],
    splits: {},
    projects,
    compiles: sum(labels.map(({ compiles }) => compiles)),
  };
  await savePolicy(OUT, policy);
  await writeAncestry(OUT, { version: 1, complete: true, train: sources.train, validation: sources.validation });
  await writeJson(path.join(OUT, CARD_FILE), card);
}
