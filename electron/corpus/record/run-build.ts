import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { CallContext } from '../../../shared/call';
import { countOf } from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import type { LauncherSetup } from '../../../shared/policy-listing';
import {
  type BuildSystem,
  recordCommands,
  RECORDED_BUILD_FOLDER,
  type RecordRecipe,
  type RecordReport,
  type RecordRequest,
} from '../../../shared/record-recipes';
import { attempt } from '../../compiler/subprocess';
import { requireConsent } from '../../consent';
import { stampOf } from '../../file-identity';
import { listPrograms } from '../program';
import { indexFile, readCompiles } from '../recording';
import { requireRecordable } from './store';

const MARKS: [BuildSystem, string[]][] = [
  ['cmake', ['CMakeLists.txt']],
  ['meson', ['meson.build']],
  ['make', ['Makefile', 'makefile', 'GNUmakefile']],
];
const PROGRESS_MS = 500;
const LINES_SHOWN = 25;

/** The commands that would record a project's build. Nothing is run. */
export function recipeFor(request: RecordRequest, setup: LauncherSetup): RecordRecipe {
  const folder = path.resolve(request.folder);
  const holds = (name: string): boolean => existsSync(path.join(folder, name));
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new UserError(`There is no folder at ${folder}. Name the top folder of the project's sources.`);
  const system = request.system ?? MARKS.find(([, names]) => names.some(holds))?.[0] ?? 'script';
  if (!holds('CMakeLists.txt') && !holds('meson.build') && (holds('CMakeCache.txt') || holds('meson-private'))) {
    throw new UserError(
      `${folder} is a build folder. Name the top folder of the project's sources, and Whittle makes a build folder of its own there.`,
    );
  }
  const corpus = path.resolve(folder, request.out ?? `${path.basename(folder)}-corpus`);
  return {
    folder,
    system,
    corpus,
    commands: recordCommands({ ...request, system }, corpus, setup, availableParallelism()),
  };
}

/** Runs a recipe once the user has agreed to it, and tells what its corpus then holds. */
export async function runBuild(recipe: RecordRecipe, { signal, report }: CallContext): Promise<RecordReport> {
  const { folder, corpus: root } = recipe;
  const commands = recipe.commands.map((lines) => lines.flat());
  requireRecordable(root);
  requireConsent(
    commands.map((words) => ({ origin: `The build in ${folder}`, effect: "runs the project's own code", words })),
  );

  const before = stampOf(indexFile(root));
  const showProgress = (modules: number): void =>
    report({ activity: `Building. The corpus has ${countOf(modules, 'module')}`, done: 0, total: 0 });
  const timer = setInterval(
    () =>
      void readCompiles(root).then(
        ({ size }) => showProgress(size),
        () => undefined,
      ),
    PROGRESS_MS,
  );
  const notes = new Set<string>();
  try {
    for (const [program, ...args] of commands) {
      const { stdout, stderr, failure } = await attempt(program, args, { cwd: folder, signal, ownGroup: true });
      signal.throwIfAborted();
      const lines = [stdout, stderr].map((text) => stripVTControlCharacters(text).split('\n').filter(Boolean));
      if (failure) {
        const last = lines.flatMap((stream) => stream.slice(-LINES_SHOWN)).join('\n');
        throw new UserError(`The build failed: ${program} ${failure}. Mend it, and record again.\n${last}`.trim());
      }
      for (const line of lines.flat())
        for (const note of /whittle: note: (.*)/.exec(line)?.slice(1) ?? []) notes.add(note);
    }
  } finally {
    clearInterval(timer);
  }
  if (stampOf(indexFile(root)) === before) {
    const advice =
      recipe.system === 'meson'
        ? `Meson keeps the compilers that it was first given, so delete ${path.join(folder, RECORDED_BUILD_FOLDER)}.`
        : 'Check that it is a clean build, and that it takes its compilers from CC and CXX.';
    throw new UserError([`The build compiled nothing through Whittle. ${advice}`, ...notes].join('\n'));
  }
  return { root, modules: (await readCompiles(root)).size, notes: [...notes], ...(await listPrograms(root)) };
}
