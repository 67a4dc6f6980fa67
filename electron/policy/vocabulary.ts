// An IR2Vec vocabulary has clang add embeddings to its features. It travels as the text of its JSON.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { PROBLEM_INFO, type ProblemName } from '../../shared/problems/registry';

export const VOCABULARY_FILE = 'vocabulary.json';

/** Writes the vocabulary into a folder, and gives the flags that have clang read it. */
export function vocabularyFlags(problem: ProblemName, vocabulary: string | undefined, folder: string): string[] {
  if (vocabulary === undefined) return [];
  const file = path.join(folder, VOCABULARY_FILE);
  writeFileSync(file, vocabulary);
  return (PROBLEM_INFO[problem].options.vocabulary ?? []).flatMap((option) => ['-mllvm', `${option}=${file}`]);
}

/** For the messages of a compile that had those flags. */
export function requireEmbeddings(compiler: string, stderr: string): void {
  if (/Unknown command line argument '[^']*ir2vec/.test(stderr))
    throw new UserError(`${compiler} has no IR2Vec embeddings. Name clang 22 or later with --clang.`);
}
