import { copyFile, mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { writeJson, writeWhole } from '../../files';
import { flagName, formatCommand, PROFILE_FLAGS } from '../flags';
import type { Program } from '../program';
import { storeProfile } from '../record/store';
import { contentsOf, copyFileOf, indexFile, programFile, readCompiles, readProgram } from '../recording';

/** Records these programs again in `root`, with more flags for each compile. Every profile is copied in, so the folder may move. */
export async function copyPrograms(programs: { recorded: Program }[], root: string, added: string[]): Promise<void> {
  const copy = async (from: string, to: string): Promise<void> => {
    await mkdir(path.dirname(to), { recursive: true });
    await copyFile(from, to);
  };
  const places = new Map<string, string>();
  const withProfileKept = async (word: string): Promise<string> => {
    const flag = flagName(word);
    if (!PROFILE_FLAGS.has(flag)) return word;
    const file = word.slice(flag.length + 1);
    if (!places.has(file))
      places.set(
        file,
        path.dirname(file) === root ? path.basename(file) : await storeProfile(root, await readFile(file)),
      );
    return `${flag}=${places.get(file)}`;
  };

  const compiles = await readCompiles(programs[0].recorded.root);
  const modules = new Map(programs.flatMap(({ recorded }) => Object.entries(recorded.compiles)));
  for (const [name, { bitcode, flags }] of modules) {
    await copy(bitcode, path.join(root, `${name}.bc`));
    const words = await Promise.all([...flags, ...added].map(withProfileKept));
    await writeWhole(path.join(root, `${name}.cmd`), formatCommand(words));
  }
  await writeJson(indexFile(root), {
    version: 1,
    modules: Object.fromEntries([...compiles].filter(([name]) => modules.has(name))),
  });
  for (const { recorded } of programs) {
    const { name, directory, inputs } = recorded;
    await writeJson(programFile(root, name), { ...(await readProgram(recorded.root, name)), directory });
    for (const content of contentsOf(inputs))
      if ('copy' in content) await copy(copyFileOf(recorded.root, content.copy), copyFileOf(root, content.copy));
  }
}
