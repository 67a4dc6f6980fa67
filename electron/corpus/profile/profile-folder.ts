// Beside its hot modules, a profiled corpus has a folder with the profile and the whole recorded program.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Profile, profileSchema } from '../../../shared/profile';
import { readJson } from '../../files';
import { corpusRoot } from '../description';

export function profilePath(corpus: string, ...parts: string[]): string {
  return path.join(corpusRoot(corpus), 'profile', ...parts);
}

export function profileFile(corpus: string): string {
  return profilePath(corpus, 'profile.json');
}

export function isProfiled(corpus: string): boolean {
  return existsSync(profileFile(corpus));
}

export function readProfile(corpus: string): Promise<Profile> {
  return readJson(profileFile(corpus), profileSchema);
}
