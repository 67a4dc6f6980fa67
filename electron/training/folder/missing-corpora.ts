import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { RunConfig } from '../../../shared/run-config';
import { shellQuote } from '../../../shared/shell-quote';
import { corpusRoot, DESCRIPTION_FILE } from '../../corpus/description';
import type { RunFolder } from './run-folder';

/** Those that are trained on, and then the test projects. */
export function corpusFolders({ corpora, testCorpora = [] }: RunConfig): string[] {
  return [...corpora.map((corpus) => corpus.path), ...testCorpora];
}

export function missingCorpora(config: RunConfig): string[] {
  return corpusFolders(config).filter((folder) => !existsSync(path.join(corpusRoot(folder), DESCRIPTION_FILE)));
}

export function requireCorpora(run: RunFolder, config: RunConfig): void {
  const [missing] = missingCorpora(config);
  if (missing === undefined) return;
  const command = shellQuote(['whittle', 'relocate', run.root, '--corpus', 'DIR']);
  throw new UserError(`The corpus ${missing} is gone. If it has moved, point the run at it with: ${command}`);
}
