import { existsSync } from 'node:fs';
import { copyFile, open } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { attempt } from '../../compiler/subprocess';
import { findTool } from '../../compiler/toolchain';
import { ifPresent, readText } from '../../files';
import { faultInBitcode, HEADER_BYTES, isBitcode } from '../bitcode-header';
import { firstError } from '../driver';
import { flagName, parseCommand, PROFILE_FLAGS, valueOf } from '../flags';
import { commandFromBitcode } from './bare-bitcode';
import type { Candidate, ExtractSettings, MadeModule } from './candidate';
import { foldersUpFrom } from './names';

/** What lld's `--save-temps=import` and `--thinlto-emit-index-files` add to the name of each input. */
export const IMPORTED = '.3.import.bc';
export const INDEX = '.thinlto.bc';

const MACH_O_MAGICS = [0xfeedface, 0xfeedfacf];

/** A module from a file that a build made: an object with embedded bitcode, bare bitcode, or lld's ThinLTO output. `home` is where the build left it. */
export function builtFile(file: string, top: string, settings: ExtractSettings, home = file): Candidate {
  const fileStem = file.replace(/(\.3\.import)?\.bc$/, '');
  return {
    name: path.relative(top, fileStem),
    async writeBitcode(stem, warn): Promise<MadeModule> {
      if (settings.optLevel)
        warn(`-${settings.optLevel} was not applied: built files keep the level that they were built at.`);
      const header = await headerOf(file);
      if (!isBitcode(header) && !file.endsWith('.bc')) {
        const [module, ...others] = await dumpSections(file, home, stem, settings);
        if (others.length > 0)
          throw new UserError('it is a partial link of several modules. Extract from its objects, or from the program');
        return module;
      }

      const fault = faultInBitcode(header, settings.compiler.version);
      if (fault) throw new UserError(fault);
      const thinltoIndex = file.endsWith('.bc') && existsSync(fileStem + INDEX) ? fileStem + INDEX : undefined;
      if (file.endsWith(IMPORTED) && !thinltoIndex) {
        throw new UserError('its ThinLTO index is missing. Link with -Wl,--thinlto-emit-index-files');
      }
      await copyFile(file, `${stem}.bc`);
      const flags = parseCommand((await ifPresent(readText(`${fileStem}.cmd`))) ?? '');
      return { flags: flags.length > 0 ? flags : await commandFromBitcode(`${stem}.bc`, settings, warn), thinltoIndex };
    },
  };
}

export async function headerOf(file: string): Promise<Buffer> {
  const handle = await ifPresent(open(file));
  if (!handle) throw new UserError(`${file} is missing`);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEADER_BYTES));
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

/** Writes the embedded bitcode to `STEM.bc`, and gives each embedded command. */
export async function dumpSections(
  object: string,
  home: string,
  stem: string,
  { compiler, signal }: ExtractSettings,
): Promise<MadeModule[]> {
  const header = await headerOf(object);
  const isMachO = header.length >= 4 && MACH_O_MAGICS.includes(header.readUInt32LE(0));
  const [bitcode, command] = isMachO ? ['__LLVM,__bitcode', '__LLVM,__cmdline'] : ['.llvmbc', '.llvmcmd'];
  const args = [`--dump-section=${bitcode}=${stem}.bc`, `--dump-section=${command}=${stem}.cmd`, object, '/dev/null'];
  const outcome = await attempt(await findTool(compiler, 'llvm-objcopy'), args, { signal, timeoutSeconds: 600 });
  if (/section '.*' not found/.test(outcome.stderr)) {
    throw new UserError('it has no embedded bitcode and command. Build it with -Xclang -fembed-bitcode=all');
  }
  if (outcome.failure) throw new UserError(`it cannot be read as an object: ${firstError(outcome)}`);

  const commands = (await readText(`${stem}.cmd`)).split(/(?<=\0)(?=-cc1\0)/);
  return commands.map((text) => withFilesFound(parseCommand(text), home));
}

function withFilesFound(words: string[], object: string): MadeModule {
  // Paths in the command are relative to the folder that the build ran in, which is usually above the object.
  const folders = [valueOf(words, '-fdebug-compilation-dir') ?? '', ...foldersUpFrom(path.dirname(object))];
  const locate = (file: string): string | undefined =>
    folders
      .filter(path.isAbsolute)
      .map((folder) => path.resolve(folder, file))
      .find((place) => existsSync(place));
  const flags = words.map((word) => {
    const name = flagName(word);
    const profile = PROFILE_FLAGS.has(name) && locate(word.slice(name.length + 1));
    return profile ? `${name}=${profile}` : word;
  });
  const index = valueOf(words, '-fthinlto-index');
  const thinltoIndex = index && locate(index);
  if (index && !thinltoIndex) throw new UserError(`its ThinLTO index ${index} is missing`);
  return { flags, thinltoIndex };
}
