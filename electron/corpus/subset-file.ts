import { parseSubsetList } from '../../shared/subset-list';
import { readText } from '../files';
import { checkListFile } from './list-file';

/** The module names in a file. `scanCorpus(folder, { subset })` finds them in a corpus. */
export async function readSubsetFile(file: string): Promise<string[]> {
  await checkListFile(file);
  return parseSubsetList(await readText(file), file);
}
