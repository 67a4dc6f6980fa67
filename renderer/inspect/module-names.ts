import type { ModuleKey } from '../../shared/inspection';
import { folderName } from '../ui/format';

/** Where there are several corpora, a module's name starts with its corpus's. */
export function moduleLabel({ corpus, name }: ModuleKey, corpora: readonly { path: string }[]): string {
  if (corpora.length < 2) return name;
  const folder = folderName(corpora[corpus].path);
  const isRepeated = corpora.some(({ path }, other) => other !== corpus && folderName(path) === folder);
  return `${folder}${isRepeated ? ` (${corpus + 1})` : ''}/${name}`;
}
