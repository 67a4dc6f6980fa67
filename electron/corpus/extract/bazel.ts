// The action graph that `bazel aquery --output=jsonproto` prints.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { UserError } from '../../../shared/errors';
import { expandResponseFiles } from '../../compiler/response-files';
import { validate } from '../../files';
import { valueOf } from '../flags';
import { linkedFiles } from './linker-parameters';
import { foldersUpFrom } from './names';

export const AQUERY_COMMAND = "bazel aquery --output=jsonproto 'deps(//TARGET)' > aquery.json";

const id = z.union([z.number(), z.string()]).optional();
const graphSchema = z.object({
  actions: z.array(
    z.object({ mnemonic: z.string().optional(), configurationId: id, arguments: z.array(z.string()).default([]) }),
  ),
  configuration: z.array(z.object({ id, mnemonic: z.string().default('') })).default([]),
});

export interface BazelBuild {
  /** Bazel's execution root, in which every action runs. */
  directory: string;
  /** The objects and archives that go into its links. */
  linked: string[];
  /** As a compilation database has them. */
  compiles: { file: string; arguments: string[] }[];
}

export function isActionGraph(json: unknown): boolean {
  return typeof json === 'object' && json !== null && 'actions' in json;
}

export function readActionGraph(json: unknown, file: string): BazelBuild {
  const { actions, configuration } = validate(json, graphSchema, file);
  // The tools that a build runs are no part of its product, and may be for another machine.
  const forTools = new Set(
    configuration.filter(({ mnemonic }) => /^host$|-exec\b/.test(mnemonic)).map((one) => one.id),
  );
  const commandsOf = (...mnemonics: string[]): string[][] =>
    actions
      .filter(({ mnemonic = '', configurationId }) => mnemonics.includes(mnemonic) && !forTools.has(configurationId))
      .map((action) => action.arguments)
      .filter((words) => words.length > 0);
  const [compiles, links] = [commandsOf('CppCompile', 'ObjcCompile'), commandsOf('CppLink', 'CppArchive', 'ObjcLink')];
  if (compiles.length + links.length === 0)
    throw new UserError(`${file} has no command that compiles or links C or C++. Write it with: ${AQUERY_COMMAND}`);

  const directory = executionRoot(file);
  const [linkWords, compileWords] = [links, compiles].map((all) =>
    all.map((words) => expandResponseFiles(words, directory)),
  );
  // An archiver names its output first, and its objects stand for that.
  const archives = new Set(linkWords.filter((words) => !words.includes('-o')).map((words) => linkedFiles(words)[0]));
  const inputs = linkWords.flatMap(linkedFiles).filter((name) => !archives.has(name) || !/\.(a|lo)$/.test(name));
  const byObject = new Map(compileWords.map((words) => [valueOf(words, '-o') ?? '', words]));
  return {
    directory,
    linked: oneOfEachPair(inputs, directory).map((name) => path.resolve(directory, name)),
    compiles: oneOfEachPair([...byObject.keys()], directory).map((object) => {
      const words = byObject.get(object)!;
      return { file: valueOf(words, '-c') ?? object, arguments: words };
    }),
  };
}

/** A build leaves a link named bazel-out in its workspace, which leads into the execution root. */
function executionRoot(file: string): string {
  const folders = [path.dirname(file), process.cwd()].flatMap(foldersUpFrom);
  const outputs = folders.map((folder) => path.join(folder, 'bazel-out')).find((link) => existsSync(link));
  if (outputs) return path.dirname(realpathSync(outputs));
  throw new UserError(
    `${file} is from Bazel, and no bazel-out lies beside it or above it. Run "bazel build" first, and keep the file in the workspace.`,
  );
}

/** Bazel plans each object with and without -fPIC, and builds the one that it needs. */
function oneOfEachPair(objects: string[], directory: string): string[] {
  const isBuilt = (name: string): boolean => existsSync(path.resolve(directory, name));
  const planned = new Set(objects);
  return [...planned].filter((name) => {
    const plain = name.replace(/\.pic(\.\w+)$/, '$1');
    const pic = plain.replace(/\.\w+$/, '.pic$&');
    if (!planned.has(plain) || !planned.has(pic)) return true;
    return name === (isBuilt(pic) && !isBuilt(plain) ? pic : plain);
  });
}
