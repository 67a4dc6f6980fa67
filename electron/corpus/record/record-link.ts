import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, UserError } from '../../../shared/errors';
import { type LinkArgument, parseLinkArguments, valuesOf } from '../../compiler/link-arguments';
import { identifyLinker } from '../../compiler/linker';
import { isElf } from '../../compiler/objects/elf-file';
import { readObject } from '../../compiler/objects/read-object';
import { expandResponseFiles } from '../../compiler/response-files';
import { hash } from '../../file-identity';
import { modulesIn, readCompiles, type RecordedLink } from '../recording';
import { isWithin, nameOf } from './build-folder';
import { LinkInputs, type LinkSurroundings } from './link-inputs';
import { ModuleFinder } from './module-finder';
import type { Session } from './session';
import { dropProgram, storeProgram } from './store';

const SYSTEM_FOLDERS = ['/lib', '/lib32', '/lib64', '/usr/lib', '/usr/lib32', '/usr/lib64'];

export interface LinkJob {
  linker: string;
  args: LinkArgument[];
  output: string;
}

export function readLinkJob([linker, ...words]: string[], directory: string): LinkJob {
  const args = parseLinkArguments(expandResponseFiles(words, directory));
  return { linker, args, output: valuesOf(args, 'output').at(-1) ?? 'a.out' };
}

/** Stores a link that has just run. `toolchain` is the folder that clang's own programs lie in. */
export async function recordLink(
  job: LinkJob,
  toolchain: string,
  temporaries: LinkSurroundings['temporaries'],
  session: Session,
): Promise<void> {
  const { root, directory, buildFolder } = session;
  const { output, args } = job;
  const has = (...names: string[]): boolean => args.some(({ option = '' }) => names.includes(option));
  if (has('relocatable', 'Ur')) {
    throw new UserError(
      'it is a partial link (-r), so programs will get its code as it is. To tune that code, put its objects in an archive',
    );
  }
  const file = path.resolve(directory, output);
  const name = nameOf(file, buildFolder);

  async function read(): Promise<{ link: RecordedLink; copies: Map<string, Buffer> }> {
    const bytes = await readFile(file);
    if (!isElf(bytes))
      throw new UserError('it is not an ELF file, and only those can be linked again. Build it as ELF');
    if (args.some(({ value }) => value?.startsWith('@')))
      throw new UserError("the linker's response file cannot be read. Write it as a UTF-8 file");
    const linker = await identifyLinker(path.resolve(directory, job.linker));
    const prefix = path.dirname(await realpath(toolchain));
    const sysroots = valuesOf(args, 'sysroot').map((folder) => path.resolve(directory, folder));
    const systemFolders = [...SYSTEM_FOLDERS, path.join(prefix, 'lib'), ...sysroots].filter(
      (folder) => !isWithin(folder, buildFolder),
    );
    const finder = new ModuleFinder(root, await readCompiles(root));
    const found = new LinkInputs(args, { directory, linker, systemFolders, finder, temporaries });
    const kind = has('shared', 'Bshareable') ? 'shared' : 'executable';
    const { text } = readObject(bytes);
    return {
      link: {
        kind,
        text,
        hash: kind === 'shared' ? hash(bytes) : undefined,
        linker,
        args: found.args,
        inputs: [...found.inputs.values()],
        systemFiles: [...found.systemFiles],
      },
      copies: found.copies,
    };
  }

  const { link, copies } = await read().catch(async (error: unknown) => {
    await storeProgram(session, name, { output, link: { refusal: messageOf(error) } }, new Map());
    throw error;
  });
  if (modulesIn(link.inputs).length === 0) {
    await dropProgram(session, output);
    throw new UserError('none of its objects was compiled while recording. Record the compiles too, in a clean build');
  }
  await storeProgram(session, name, { output, link }, copies);
}
