// The steps that every real build goes through.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { readObject } from '../../electron/compiler/objects/read-object';
import { writeProject } from '../../electron/corpus/samples/sources';
import { projectNamed } from '../../electron/corpus/samples/suite';
import { RunFolder } from '../../electron/training/folder/run-folder';
import type { ExtractionReport } from '../../shared/corpus';
import { CLI, whittleOk } from '../support/cli';
import { tempFolder } from '../support/temp';

const SEARCH_STEPS = '3';

export interface Build {
  /** Of the suite. */
  project: string;
  /** Builds in a new copy of the sources, with these words before each compile and each link. */
  make(folder: string, launcher: string[]): Promise<void>;
  /** All that the build links, from that folder. */
  programs: string[];
  /** What the programs print at some work. */
  output(folder: string): Promise<string>;
}

/** Gives all that it printed. A note from Whittle is an error, so that none goes unseen. */
export async function run(
  cwd: string,
  [program, ...args]: string[],
  env: Record<string, string> = {},
): Promise<string> {
  const { all } = await execa(program, args, { cwd, env, all: true, stdin: 'ignore' });
  assert.deepEqual(all.match(/^.*whittle: .*/gm), null);
  return all;
}

export function launcher(...options: string[]): string[] {
  return [process.execPath, CLI, 'cc', ...options, '--'];
}

export async function sourcesOf(project: string): Promise<string> {
  const folder = path.join(tempFolder(), project);
  await writeProject({ ...projectNamed(project)!, headers: {} }, folder);
  return folder;
}

export async function built(build: Build, words: string[]): Promise<{ folder: string; text: number }> {
  const folder = await sourcesOf(build.project);
  await build.make(folder, words);
  const sizes = build.programs.map((name) => readObject(readFileSync(path.join(folder, name))).text);
  return { folder, text: sizes.reduce((total, size) => total + size) };
}

/** Records the build, searches it, and builds it elsewhere with the plan. That must give the very size that the search reported. */
export async function recordAndSearch(build: Build): Promise<string> {
  const [corpus, root, plan] = ['corpus', 'run', 'plan'].map((name) => path.join(tempFolder(), name));
  const plain = await built(build, launcher('--record', corpus));
  await whittleOk(['train', '--corpus', corpus, '--learner', 'search', '--steps', SEARCH_STEPS, '--out', root]);
  await whittleOk(['export', root, '--out', plan]);
  const tuned = await built(build, launcher('--policy', plan));
  const reported = (await new RunFolder(root).metrics()).at(-1)!;
  assert.deepEqual([plain.text, tuned.text], [reported.programs_baseline, reported.programs_text]);
  assert.ok(tuned.text < plain.text, 'The search saved nothing, so the rebuild shows nothing.');
  assert.equal(await build.output(tuned.folder), await build.output(plain.folder));
  return `recorded and searched: ${plain.text} to ${tuned.text} bytes, as reported`;
}

export async function extract(input: string, ...flags: string[]): Promise<ExtractionReport> {
  const out = path.join(tempFolder(), 'corpus');
  return JSON.parse(
    await whittleOk(['corpus', 'extract', input, '--out', out, '--json', ...flags]),
  ) as ExtractionReport;
}

/** Gives the folder of a policy that one step has trained. */
export async function train(corpus: string): Promise<string> {
  const [root, policy] = ['run', 'policy'].map((name) => path.join(tempFolder(), name));
  await whittleOk(['train', '--corpus', corpus, '--steps', '1', '--out', root]);
  await whittleOk(['export', root, '--out', policy]);
  return policy;
}
