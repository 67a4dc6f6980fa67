import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { CorpusChoice, RunConfig } from '../../../shared/run-config';
import { corpusRoot, type Description, readDescription } from '../../corpus/description';
import { filesReadFor } from '../../corpus/input-flags';
import { isProfiled, profilePath } from '../../corpus/profile/profile-folder';
import { isRecorded, LTO_COMMAND, recordingPath } from '../../corpus/recording';
import { scanCorpus } from '../../corpus/scan';
import { ifPresent, targetOfDraft } from '../../files';
import { isClaim } from '../../training/folder/run-lock';

/** These tie a run to a process or a machine. */
export function isLocalFile(name: string): boolean {
  return (
    isClaim(name) || targetOfDraft(name) !== undefined || ['request', 'workers.json', 'reproducers'].includes(name)
  );
}

export function withoutLocalSettings(config: RunConfig): RunConfig {
  return { ...config, clang: undefined, jobs: undefined, redis: undefined };
}

/** The plain files below a folder. */
export async function filesBelow(folder: string): Promise<string[]> {
  const entries = (await ifPresent(readdir(folder, { recursive: true, withFileTypes: true }))) ?? [];
  return entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
}

interface CorpusContents {
  root: string;
  description: Description;
  /** Those that its commands name may lie outside it. */
  files: string[];
}

/** What a run needs of a corpus, whose folder may hold much else. */
export async function contentsOfCorpus(choice: CorpusChoice, needsAll: boolean): Promise<CorpusContents> {
  const root = corpusRoot(choice.path);
  const subset = needsAll || isRecorded(root) ? undefined : choice.subset;
  const { modules, problems } = await scanCorpus(root, { subset });
  // A rule may name a file of its own, and a link takes the commands as they were.
  const edited = choice.flagRules ? (await scanCorpus(root, { subset, flagRules: choice.flagRules })).modules : [];
  const files = [...modules, ...edited].flatMap((module) => [
    ...filesReadFor(module),
    ...['.cmd', LTO_COMMAND].map((extension) => module.bitcode.replace(/\.bc$/, extension)),
  ]);
  const description = await readDescription(root);
  const kept = new Set<unknown>([...modules, ...problems].map(({ name }) => name));
  return {
    root,
    description: subset
      ? { ...description, modules: description.modules.filter((name) => kept.has(name)) }
      : description,
    files: [
      ...new Set([
        ...files,
        ...(await filesBelow(recordingPath(root))),
        ...(isProfiled(root) ? await filesBelow(profilePath(root)) : []),
      ]),
    ].filter((file) => existsSync(file)),
  };
}
