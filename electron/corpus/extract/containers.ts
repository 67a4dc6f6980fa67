// Files that hold several modules: archives, and what a linker has made of objects with embedded bitcode.
import { readFileSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, UserError } from '../../../shared/errors';
import { isArchive, readArchive } from '../../compiler/archive';
import { withTempFolder } from '../../files';
import { splitModules } from '../bitcode-header';
import { sourceFileName } from '../bitcode-records';
import { commandFromBitcode } from './bare-bitcode';
import { builtFile, dumpSections, headerOf } from './built-file';
import type { Candidate, ExtractSettings, Found } from './candidate';

/** ELF, Mach-O, WebAssembly and PE, by their first bytes in hexadecimal. */
const LINKED = /^(7f454c46|c[ef]faedfe|0061736d|4d5a)/;

export async function isContainer(file: string): Promise<boolean> {
  const header = await headerOf(file);
  return isArchive(header) || LINKED.test(header.toString('hex', 0, 4));
}

/** Each module is named within a folder that stands for the file. */
export async function findInContainer(file: string, top: string, settings: ExtractSettings): Promise<Found> {
  const folder = path.relative(top, file);
  try {
    const found = isArchive(await headerOf(file)) ? await members(file, settings) : await embedded(file, settings);
    return { candidates: found.map((one) => ({ ...one, name: `${folder}/${one.name}` })), skipped: [] };
  } catch (error) {
    return { candidates: [], skipped: [{ name: folder, reason: messageOf(error) }] };
  }
}

async function members(archive: string, settings: ExtractSettings): Promise<Candidate[]> {
  const beside = (name: string): string => path.resolve(path.dirname(archive), name);
  return readArchive(await readFile(archive), (name) => readFileSync(beside(name))).map(({ name, bytes }) => ({
    name: path.basename(name),
    async writeBitcode(stem, warn) {
      const member = `${stem}.member`;
      await writeFile(member, bytes);
      return builtFile(member, path.dirname(member), settings, archive)
        .writeBitcode(stem, warn)
        .finally(() => rm(member));
    },
  }));
}

/** A linker joins the objects' bitcode in one section, and their commands in another, in the same order. */
function embedded(program: string, settings: ExtractSettings): Promise<Candidate[]> {
  return withTempFolder('extract', async (scratch) => {
    const stem = path.join(scratch, 'all');
    const commands = await dumpSections(program, program, stem, settings);
    const modules = splitModules(await readFile(`${stem}.bc`));
    if (modules.length === 0) throw new UserError('its embedded bitcode is empty. Build with -fembed-bitcode=all');
    const candidates: Candidate[] = [];
    for (const [index, bytes] of modules.entries()) {
      await writeFile(`${stem}.bc`, bytes);
      candidates.push({
        name: `${path.basename(sourceFileName(`${stem}.bc`) ?? 'module')}.o`,
        async writeBitcode(own, warn) {
          await writeFile(`${own}.bc`, bytes);
          if (commands.length === modules.length) return commands[index];
          return { flags: await commandFromBitcode(`${own}.bc`, settings, warn) };
        },
      });
    }
    return candidates;
  });
}
