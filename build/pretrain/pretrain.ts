// `npm run pretrain -- --work FOLDER` makes builtin:inlining again from the suite. What is in the folder already is not done twice.
// With --validate it stops at the validation projects and writes nothing, which is how to try a change to the recipe.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { maxIndex, sort } from 'd3-array';
import { findCompiler } from '../../electron/compiler/toolchain';
import { loadPrograms } from '../../electron/corpus/program';
import { buildProject } from '../../electron/corpus/samples/build-suite';
import { type Project, SUITE } from '../../electron/corpus/samples/suite';
import { sourceOf } from '../../electron/corpus/source-identity';
import { CARD_FILE } from '../../electron/export/model-card';
import { hash } from '../../electron/file-identity';
import { writeJson } from '../../electron/files';
import type { Policy } from '../../electron/policy/policy';
import { savePolicy } from '../../electron/policy/policy-file';
import { readEntry, writeEntry } from '../../electron/rollouts/cache';
import { writeAncestry } from '../../electron/training/folder/ancestry';
import type { ModelCard } from '../../shared/model-card';
import { rewardOf } from '../../shared/reward';
import { mean, sum } from '../../shared/statistics';
import { distil } from './distil';
import { labelsInHindsight } from './hindsight';
import type { Labels, Lesson } from './labels';
import { measureProject } from './measure';
import { pinnedIn, type RolledProject, rollOut } from './roll-out';
import { labelsBySearch } from './search-labels';

const OUT = 'electron/problems/inlining/pretrained/inlining';
/** C has a tenth as much to gain as C++, and as much to lose. */
const CAUTION: Record<Project['language'], number> = { 'C++': 1.05, C: 3 };
/** A search takes many builds, so only the programs with less text than this get one. */
const MOST_SEARCHED_BYTES = 80_000;
const ROUNDS = 3;
/** So many count as much as all the projects together. The very worst alone is the same one in every round. */
const WORST_PROJECTS = 5;

const { values } = parseArgs({ options: { work: { type: 'string' }, validate: { type: 'boolean' } } });
if (!values.work) throw new Error('Name a folder for the corpora and the searches with --work.');
const work = path.resolve(values.work);
const compiler = await findCompiler();
const context = { signal: new AbortController().signal, report() {} };
const corpusOf = (project: Project): Promise<string> =>
  buildProject(project, { out: path.join(work, 'suite'), compiler }, context);
const within = (...splits: string[]): Project[] => SUITE.filter(({ split }) => splits.includes(split));

const training = within('train');

/** What `make` gives for each project, kept in a folder of the work. */
async function forEach<T>(
  projects: Project[],
  folder: string,
  make: (corpus: string, name: string) => Promise<T>,
): Promise<T[]> {
  const made: T[] = [];
  for (const project of projects) {
    console.error(`${folder}: ${project.name}`);
    const file = path.join(work, folder, project.name);
    made.push(readEntry<T>(file) ?? (await make(await corpusOf(project), project.name)));
    writeEntry(file, made.at(-1));
  }
  return made;
}

const plain = await forEach(training, 'plain', async (corpus) => ({
  rolled: await rollOut(corpus, { kind: 'heuristic' }),
  pinned: await pinnedIn(corpus),
}));
const small = training.filter((_, at) => plain[at].rolled.text < MOST_SEARCHED_BYTES);
const searched = await forEach(small, 'labels', (corpus, name) =>
  labelsBySearch(corpus, path.join(work, 'searches', name)),
);

const lessonOf = (labels: Labels, { language }: Project): Lesson => ({ ...labels, caution: CAUTION[language] });
const lessonsIn = (builds: RolledProject[]): Lesson[] =>
  builds.map((build, at) => lessonOf(labelsInHindsight(build, plain[at].rolled, plain[at].pinned), training[at]));
const lessons = [
  ...searched.map((labels, at) => lessonOf(labels, small[at])),
  ...lessonsIn(plain.map(({ rolled }) => rolled)),
];

const candidates: { policy: Policy; score: number }[] = [];
for (let round = 0; round < ROUNDS; round++) {
  const candidate = distil(lessons, `round ${round}`);
  // Named by the weights, so that a changed recipe does not take the old one's builds.
  const rolled = await forEach(training, path.join('rollouts', hash(candidate.network.weights)), (corpus) =>
    rollOut(corpus, { kind: 'greedy', policy: candidate }),
  );
  lessons.push(...lessonsIn(rolled));

  const savings = rolled.map(({ text }, at) => rewardOf(plain[at].rolled.text, text));
  for (const project of within('validation'))
    savings.push((await measureProject(await corpusOf(project), candidate)).unguarded.reward);
  const names = [...training, ...within('validation')].map(({ name }) => name);
  console.log(`Round ${round}: ${names.map((name, at) => `${name} ${(100 * savings[at]).toFixed(2)}%`).join(', ')}`);
  candidates.push({ policy: candidate, score: mean(savings) + mean(sort(savings).slice(0, WORST_PROJECTS)) });
}
const step = maxIndex(candidates, ({ score }) => score);
const { policy } = candidates[step];

const projects: NonNullable<ModelCard['projects']> = [];
const sources = { train: [] as string[], validation: [] as string[], test: [] as string[] };
for (const project of within('train', 'validation', ...(values.validate ? [] : ['test']))) {
  const { name, version, licence, language, shared, split } = project;
  const corpus = await corpusOf(project);
  const [{ compiles }] = await loadPrograms(corpus);
  sources[split].push(...Object.values(compiles).map(sourceOf));
  const sizes = split === 'train' ? undefined : await measureProject(corpus, policy);
  if (sizes) console.log(name, split, JSON.stringify(sizes));
  projects.push({ name, version, licence, language, shared, split, ...sizes });
}

if (!values.validate) {
  const card: ModelCard = {
    version: 1,
    problem: policy.problem,
    run: { name: 'builtin:inlining', learner: 'distillation', seed: 0, step },
    compiler: { version: compiler.version, identity: compiler.identity },
    features: policy.features.map(({ name }) => name),
    layers: policy.network.sizes,
    unlimited: policy.unlimited,
    corpora: [],
    splits: {},
    projects,
    compiles:
      sum(searched.map(({ compiles }) => compiles)) +
      (step + 1) * sum(plain.map(({ rolled }) => rolled.modules.length)),
  };
  await savePolicy(OUT, policy);
  await writeAncestry(OUT, { version: 1, complete: true, train: sources.train, validation: sources.validation });
  await writeJson(path.join(OUT, CARD_FILE), card);
}
